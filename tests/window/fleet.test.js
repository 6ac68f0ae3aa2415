import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { Key } from 'selenium-webdriver';

import { Desk, until } from './driver.js';

test('from a ready tag to a queued binding takes three actions: drop, Vincular, confirm', async (t) => {
  const desk = new Desk(t);
  const [tid] = await desk.stock(1);
  await desk.ivce('training', 'present', tid);
  const { path: pdf } = await desk.ivce('training', 'crlv');
  await desk.open();
  await desk.see('Tag pronta');

  await desk.drop(pdf);
  await desk.see('Assinatura da SENATRAN conferida');
  await desk.click('Vincular');
  await desk.inspect('install-confirm');
  await desk.click('Confirmar vínculo');

  await desk.see('Vínculo registrado');
  assert.equal((await desk.ivce('queue', 'list')).requests[0].placa, (await desk.ivce('crlv', pdf)).placa);
});

test('a list is mended in its preview, and three characters of a plate then fill the form', async (t) => {
  const desk = await new Desk(t).open();
  const list = path.join(desk.home, 'Transportes Sul.csv');
  const rows = [
    'Placa;Renavam;Veículo;CNPJ',
    'RST-4H21;639884962;VW/24.280;1,12223E+13',
    'IXQ1234;12345678900;VOLVO/FH;',
  ];
  fs.writeFileSync(list, rows.join('\r\n'), 'latin1');
  await desk.go('Veículos');
  await desk.inspect('vehicles-empty');
  await desk.drop(list);
  await desk.see('notação científica');
  await (await desk.field('Coluna “Veículo”')).sendKeys('Marca /');
  await desk.inspect('fleet-preview');
  const mend = await desk.find('input', 'CPF / CNPJ, Linha 2');
  await mend.sendKeys(Key.chord(Key.CONTROL, 'a'));
  await mend.sendKeys('11222333000181', Key.ENTER);
  await desk.click('Importar 2 veículos');
  await desk.see('Sem tag · 2');
  await desk.inspect('vehicles');

  await desk.go('Instalar');
  await desk.type('Placa', 'rst');
  await desk.see('VW/24.280');
  await desk.inspect('install-known');
  await desk.click('RST4H21');
  await until('the vehicle', async () => (await desk.value('Código RENAVAM')) === '00639884962');
});

test('half-filled forms survive a crash, and an unreadable PDF leaves the form as it was', async (t) => {
  const desk = await new Desk(t).open();
  await desk.type('Placa', 'AAA1111');
  await desk.click('Guardar para depois');
  await desk.type('Placa', 'BBB2222');
  fs.writeFileSync(path.join(desk.home, 'foto.pdf'), 'JFIF');
  await desk.drop(path.join(desk.home, 'foto.pdf'));
  await desk.see('Este arquivo não é um PDF');
  assert.equal(await desk.value('Placa'), 'BBB2222');
  await until(
    'both to be saved',
    async () => (await desk.invoke('station', { command: { name: 'ListDrafts', with: {} } })).length === 2,
  );

  desk.kill();
  await desk.open();
  await desk.click('BBB2222');
  assert.equal(await desk.value('Placa'), 'BBB2222');
  await desk.click('AAA1111');
  assert.equal(await desk.value('Placa'), 'AAA1111');
  await desk.see('Guardados para depois BBB2222');
});
