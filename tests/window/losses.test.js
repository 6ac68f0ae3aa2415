// A data file that is gone, and coming back from a backup.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { Key } from 'selenium-webdriver';

import { Desk, PASSWORD, until } from './driver.js';

/** Produção with no link, two ready tags, and a queued binding. Gives a function that queues another. */
async function shop(desk) {
  const lines = ['environment producao', 'user init chefia', 'config --client-id 1001'];
  for (const line of [...lines, 'contract use --accept-reconstructed']) await desk.ivce(...line.split(' '));
  const tags = ['E20000000001', 'E20000000002'].map((tid) => ({ tid, identifier: tid, image: null, carried: {} }));
  const list = path.join(desk.home, 'list.json');
  fs.writeFileSync(list, JSON.stringify({ format: 'ivce-ready-tags/1', id: '1', environment: 'producao', tags }));
  await desk.ivce('tag', 'import', list);
  async function bind(tid) {
    const truck = path.join(desk.home, 'truck.json');
    fs.writeFileSync(truck, JSON.stringify(await desk.ivce('training', 'truck', '--environment', 'treinamento')));
    await desk.ivce('tag', 'bind', '--tid', tid, '--vehicle', truck);
  }
  await bind('E20000000009');
  return bind;
}

async function signIn(desk) {
  await desk.click('chefia');
  await desk.type('Senha', PASSWORD, Key.ENTER);
}

async function restore(desk, password) {
  await desk.type('Supervisor', 'chefia');
  await desk.type('Senha do supervisor', password, Key.ENTER);
}

test('with its data file deleted, a station is restored from another folder and says what needs attention', async (t) => {
  const desk = new Desk(t);
  const bind = await shop(desk);
  await desk.ivce('backup', 'now');
  const drive = path.join(desk.home, 'pendrive');
  fs.renameSync(path.join(desk.env.IVCE_DATA, 'backups'), drive);
  await bind('E20000000001');
  fs.rmSync(path.join(desk.env.IVCE_DATA, 'producao.db'));

  await desk.open();
  await desk.see('O arquivo de dados deste posto sumiu');
  await desk.see('Nenhuma cópia nesta pasta');
  await desk.drop(drive);
  await desk.see('1 pedido, 1 em aberto');
  await desk.inspect('data-missing');
  await desk.click('Restaurar');
  await restore(desk, 'errada');
  await desk.see('não abre a cópia');
  await desk.inspect('restore-refused');
  await restore(desk, PASSWORD);
  await desk.see('Dados restaurados');
  await desk.inspect('restored');
  await desk.click('Fechar');

  await signIn(desk);
  await desk.see('pode ter se perdido');
  await desk.go('Supervisão');
  await desk.see('2 tags que estavam prontas');
  await desk.see('este pedido pode ter sido enviado depois dela');
  await desk.inspect('lost-work');
  await desk.click('Ver o estoque');
  await desk.click('A conferir');
  await desk.inspect('suspect-tags');
  await desk.click('Está solta');
  await desk.see('A conferir · 1');
  await desk.go('Supervisão');
  await desk.click('Já conferi');
  await desk.type('O que foi conferido', 'Comprovantes do dia', Key.ENTER);
  await desk.see('1 tag que estava pronta');
  await desk.go('Fila');
  assert.equal((await desk.ivce('review')).loss, null);
});

test('a refused restore says why and signs nobody out', async (t) => {
  const desk = new Desk(t);
  await shop(desk);
  await desk.open();
  await signIn(desk);
  await desk.go('Configuração');
  await desk.click('Dados');
  await desk.click('Copiar agora');
  await desk.see('Este posto');
  await desk.inspect('backups');
  await desk.click('Restaurar');
  await restore(desk, 'errada');
  await desk.see('Usuário ou senha incorretos');
  desk.start('queue', 'run', '--watch');
  await desk.ivce('status');
  await restore(desk, PASSWORD);
  await desk.see('Outro programa');
  await desk.click('Voltar');
  assert.equal((await desk.invoke('station', { command: { name: 'GetStatus', with: {} } })).access.state, 'signed_in');
});

test('a new PC offers to restore before it asks for a first supervisor', async (t) => {
  const [old, desk] = [new Desk(t), new Desk(t)];
  await shop(old);
  const backup = (await old.ivce('backup', 'now')).path;
  await desk.ivce('environment', 'producao');
  await desk.open();
  await desk.click('Restaurar uma cópia de segurança');
  await desk.see('Nenhuma cópia nesta pasta');
  await desk.drop(backup);
  await desk.see('1 pedido');
  await desk.click('Restaurar');
  await restore(desk, PASSWORD);
  await desk.see('Dados restaurados');
  await desk.click('Fechar');
  await signIn(desk);
  await desk.see('pode ter se perdido');
});

test('erasing an owner also clears the form in hand', async (t) => {
  const desk = await new Desk(t).open();
  await desk.click('CRLV de exemplo');
  const owner = await until('the sample truck', () => desk.value('CPF'));
  await desk.go('Configuração');
  await desk.click('Dados');
  await desk.click('Apagar dados de um proprietário');
  await desk.type('CPF', owner);
  await desk.type('Motivo', 'pedido do titular', Key.ENTER);
  await desk.see('Dados apagados de');
  await desk.go('Instalar');
  assert.equal(await desk.value('CPF'), '');
});
