import assert from 'node:assert/strict';
import { test } from 'node:test';

import { By, Key } from 'selenium-webdriver';

import { Desk, until } from './driver.js';

const OWNER = 'JOSÉ & FILHOS <LTDA>';

test('a blank tag becomes an IVC-e and is bound to a truck', async (t) => {
  const desk = await new Desk(t).open();
  await desk.see('Nenhuma tag');
  await desk.inspect('install-empty');

  await desk.click('Pôr tag nova');
  await desk.click('Inicializar');
  await desk.see('Tag pronta');
  await desk.click('CRLV de exemplo');
  await until('the sample truck', () => desk.value('Placa'));
  await desk.type('Placa', 'rst-4h21');
  await desk.type('Nome do proprietário', OWNER);
  await desk.inspect('install-filled');

  await desk.click('Vincular');
  await desk.see(`RST4H21`);
  await desk.see(OWNER);
  await desk.inspect('install-confirm-warnings');
  await desk.acceptWarnings();
  await desk.click('Confirmar vínculo');
  await desk.see('O envio começa em');
  await desk.inspect('install-held');
  await desk.click('Enviar agora');
  await desk.see('Vínculo confirmado');
  await desk.click('Testar a leitura');
  await desk.see('Teste de leitura aprovado');
  await desk.inspect('install-done');

  await desk.go('Fila');
  await desk.see('Nada na fila');
  await desk.click('Todos');
  await desk.click('Abrir');
  await desk.see(OWNER);
  await desk.inspect('request-done');

  const [binding] = (await desk.ivce('queue', 'list', '--all')).requests;
  const { timeline } = await desk.ivce('queue', 'show', String(binding.id));
  assert.equal(binding.state, 'done');
  assert.match(
    timeline.findLast(({ what }) => what === 'signed').message,
    /<nome>JOSÉ &amp; FILHOS &lt;LTDA&gt;<\/nome>/,
  );
});

test('a bad field gets a message beside it, and what was typed stays', async (t) => {
  const desk = await new Desk(t).open();
  await desk.type('Código RENAVAM', '12345678901', Key.TAB);
  await desk.type('Chassi', '9BM12345', Key.TAB);
  await desk.see('O dígito verificador não confere');
  await desk.see('Este chassi tem 8 caracteres');
  const messageId = await (await desk.field('Código RENAVAM')).getAttribute('aria-describedby');
  assert.match(await desk.driver.findElement(By.id(messageId)).getText(), /dígito verificador/);

  await desk.click('Vincular');
  await desk.see('Preencha este campo');
  await desk.inspect('install-errors');
  await desk.go('Fila');
  await desk.go('Instalar');
  assert.equal(await desk.value('Código RENAVAM'), '12345678901');
});

test('an undone binding gives the tag and the form back, and a swapped tag is not bound', async (t) => {
  const desk = new Desk(t);
  const [first, second] = await desk.stock(2);
  await desk.open();
  await desk.ivce('training', 'present', first);
  await desk.see('Tag pronta');
  await desk.click('CRLV de exemplo');
  const placa = await until('the sample truck', () => desk.value('Placa'));
  await desk.click('Vincular');
  await desk.click('Confirmar vínculo');
  await desk.click('Desfazer');
  await desk.click('Desfazer');
  await desk.see('Tag pronta');
  assert.equal(await desk.value('Placa'), placa);

  await desk.click('Vincular');
  await desk.see('Esta tag vai neste veículo?');
  await desk.ivce('training', 'present', second);
  await desk.click('Confirmar vínculo');
  await desk.see('A tag no gravador não é mais a mesma');
  assert.equal((await desk.ivce('tag', 'list')).length, 2);
});
