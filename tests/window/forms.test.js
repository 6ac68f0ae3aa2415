// A form knows what it is for, and where each of its fields came from.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { Key } from 'selenium-webdriver';

import { Desk, until } from './driver.js';

const FLEET = [
  'placa;renavam;chassi;uf;nome;cnpj',
  'BRT2E21;00639884962;9BM958074CB000021;PR;CARGAS SUL LTDA;11222333000181',
  'BRT2E12;12345678900;9BM958074CB000012;PR;CARGAS SUL LTDA;11222333000181',
  'BRT2E33;;9BM958074CB000033;;;',
];

async function withFleet(t, tags) {
  const desk = new Desk(t);
  const tids = await desk.stock(tags);
  fs.writeFileSync(path.join(desk.home, 'Sul.csv'), FLEET.join('\n'));
  await desk.ivce('fleet', 'import', path.join(desk.home, 'Sul.csv'));
  await desk.ivce('training', 'present', tids[0]);
  await desk.open();
  await desk.see('Tag pronta');
  return [desk, ...tids];
}

async function pick(desk, placa) {
  await desk.type('Placa', placa.slice(0, 5));
  await desk.click(placa);
  await until('the vehicle', async () => (await desk.value('Placa')) === placa);
}

const newest = async (desk) => (await desk.ivce('queue', 'list', '--all')).requests[0];

test('a plate retyped after an undo drops the numbers of the truck that was picked', async (t) => {
  const [desk] = await withFleet(t, 1);
  await desk.type('Telefone do motorista', '(41) 99999-0000');
  await pick(desk, 'BRT2E21');
  await desk.click('Vincular');
  await desk.click('Confirmar vínculo');
  await desk.click('Desfazer');
  await desk.click('Desfazer');
  await until('the form', async () => (await desk.value('Código RENAVAM')) === '00639884962');
  await desk.type('Placa', 'BRT2E12');
  assert.deepEqual([await desk.value('Código RENAVAM'), await desk.value('Chassi')], ['', '']);

  await desk.type('Código RENAVAM', '00639884962', Key.TAB);
  await desk.see('Este número é do veículo BRT2E21, na frota Sul');
  await desk.inspect('install-contradiction');
  await desk.type('Código RENAVAM', '');
  await pick(desk, 'BRT2E12');
  await desk.click('Vincular');
  await desk.click('Confirmar vínculo');
  await desk.see('Vínculo registrado');
  const { form } = await desk.ivce('queue', 'show', String((await newest(desk)).id));
  assert.deepEqual([form.placa, form.renavam, form.telefone], ['BRT2E12', '12345678900', '(41) 99999-0000']);

  await desk.click('Outro do mesmo proprietário');
  await pick(desk, 'BRT2E33');
  assert.deepEqual([await desk.value('Nome do proprietário'), await desk.value('UF')], ['CARGAS SUL LTDA', 'PR']);
});

test('a correction keeps its tag through a dropped CRLV, parking, a restart and an undo', async (t) => {
  const desk = new Desk(t);
  const [glued, other] = await desk.stock(2);
  const { path: pdf } = await desk.ivce('training', 'crlv');
  const typo = ['--set', 'placa=ZZZ1A23', '--set', 'telefone=5130000000', '--accept', 'renavam', '--accept', 'chassi'];
  await desk.ivce('tag', 'bind', '--tid', glued, '--crlv', pdf, ...typo);
  await desk.ivce('training', 'present', other);
  await desk.open();
  await desk.go('Fila');
  await desk.click('Decidir');
  await desk.click('Corrigir e reenviar');
  await desk.see('Correção de vínculo');
  await desk.drop(pdf);
  await desk.see('Assinatura da SENATRAN conferida');
  assert.equal(await desk.value('Telefone do motorista'), '5130000000');
  const placa = await desk.value('Placa');
  await desk.inspect('install-correcting');
  await desk.click('Guardar para depois');
  await desk.see(`${placa} Correção`);

  desk.kill();
  await desk.open();
  await desk.see('Tag pronta');
  await desk.click(placa);
  await desk.click('Limpar');
  await desk.see('O que foi preenchido neste formulário guardado se perde');
  await desk.inspect('install-discard');
  await desk.click('Voltar');
  await desk.click('Vincular');
  await desk.click('Confirmar vínculo');
  await desk.click('Desfazer');
  await desk.see('a recusa anterior volta a valer');
  await desk.click('Desfazer');
  await desk.see('Correção de vínculo');
  assert.equal((await desk.ivce('review', '--only', 'refused')).items[0].contact.phone, '5130000000');
  assert.deepEqual((await desk.ivce('tag', 'stock')).by_state, { ready: 1, refused: 1 });

  await desk.click('Vincular');
  await desk.click('Confirmar vínculo');
  await desk.click('Enviar agora');
  await desk.see('Vínculo confirmado');
  const [bound] = await desk.ivce('tag', 'list', '--state', 'bound');
  assert.deepEqual([bound.tid, bound.placa], [glued, placa]);
});

test('a held Enter only opens the confirmation, and the time to undo stops under its own dialog', async (t) => {
  const [desk] = await withFleet(t, 1);
  await desk.ivce('config', '--undo', '4');
  await pick(desk, 'BRT2E21');
  await (await desk.field('Chassi')).click();
  const [status] = await once(spawn('/usr/bin/python3', ['tests/peers/hold_enter.py'], { stdio: 'inherit' }), 'exit');
  assert.equal(status, 0);
  await desk.see('Esta tag vai neste veículo?');
  assert.equal((await desk.ivce('queue', 'list')).total, 0);

  await desk.driver.actions().sendKeys(Key.ENTER).perform();
  await desk.click('Desfazer');
  await desk.see('O envio espera a sua resposta');
  await desk.inspect('install-undo');
  await sleep(5000);
  assert.equal((await newest(desk)).state, 'held');
  await desk.click('Voltar');
  await desk.see('Vínculo confirmado');
});

test('a typed tag from no stock must be vouched for, and one that lies blank on the programmer is refused', async (t) => {
  const [desk] = await withFleet(t, 1);
  await desk.click('Tirar a tag');
  await pick(desk, 'BRT2E21');
  const { tid } = await desk.ivce('training', 'present');
  await desk.ivce('training', 'remove');
  await desk.click('Digitar o número da tag');
  await desk.type('Número da tag', tid);
  await desk.type('Repita o número', tid, Key.ENTER);
  await desk.see('Tag digitada');
  await desk.click('Vincular');
  await desk.see('Confirmo que ela já foi inicializada');
  await desk.inspect('install-vouch');
  const isDisabled = 'return document.querySelector("dialog[open] [type=submit]").disabled';
  assert.equal(await desk.driver.executeScript(isDisabled), true);
  await desk.click('Voltar');

  await desk.ivce('training', 'present', tid);
  await desk.click('Vincular');
  await desk.see('A tag ainda não foi gravada');
  assert.equal((await desk.ivce('queue', 'list')).total, 0);
});

test('a vehicle is edited and removed in its list, and the list is renamed and removed', async (t) => {
  const [desk] = await withFleet(t, 1);
  await desk.go('Veículos');
  await desk.see('Sem tag · 3');
  await desk.inspect('vehicles-fleet');
  await desk.click('Editar BRT2E33');
  await desk.type('Código RENAVAM', '12345678900', Key.ENTER);
  await desk.see('Esta frota já tem o veículo BRT2E12');
  await desk.inspect('vehicles-edit');
  await desk.type('Código RENAVAM', '');
  await desk.type('Placa', 'BRT2E34', Key.ENTER);
  await desk.click('Remover BRT2E34');
  await desk.click('Remover');
  await desk.see('Sem tag · 2');
  await desk.click('Renomear');
  await desk.type('Frota', 'Cargas Sul', Key.ENTER);
  await until('the name', async () => (await desk.ivce('fleet', 'list'))[0].name === 'Cargas Sul');
  await desk.click('Remover a frota');
  await desk.see('Os 2 veículos de Cargas Sul');
  await desk.click('Remover a frota');
  await desk.see('Ainda não há veículos');
});
