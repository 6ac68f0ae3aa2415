import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { Key } from 'selenium-webdriver';

import { answerDialog, Desk, until } from './driver.js';

/** Each training station has a back office of its own. This gives one all that the other's knows, and its virtual tags. */
function shareTheWorld(from, to) {
  const [source, target] = [from, to].map((desk) => path.join(desk.env.IVCE_DATA, 'treinamento.sandbox.db'));
  execFileSync('sqlite3', [source, `.backup ${target}`]);
}

async function bind(desk, tid) {
  const [truck, file] = [await desk.ivce('training', 'truck'), path.join(desk.home, 'truck.json')];
  fs.writeFileSync(file, JSON.stringify(truck));
  await desk.ivce('tag', 'bind', '--tid', tid, '--vehicle', file);
  return truck;
}

test('on a hub, a truck gets a new tag at another station while the first is off', async (t) => {
  const [north, south] = [new Desk(t), new Desk(t)];
  const enrol = await south.hub();
  await north.ivce('hub', 'join', await enrol(north, 'Posto Norte'));
  await south.ivce('hub', 'join', await enrol(south, 'Posto Sul'));
  const [old] = await north.stock(1);
  const truck = await bind(north, old);
  await north.ivce('queue', 'run');
  shareTheWorld(north, south);
  const [fresh] = await south.stock(1);

  await south.ivce('config', '--undo', '0');
  await south.open();
  await south.go('Veículos');
  await (await south.find('input', 'Buscar')).sendKeys(truck.chassi);
  await south.see(`${truck.placa} Posto Norte`);
  await south.inspect('search-elsewhere');
  await south.click('Trocar a tag');
  await south.click('Pôr tag do estoque');
  await south.see('Tag pronta');
  await south.type('UF', truck.uf);
  await south.type('Nome', truck.proprietario_nome);
  await south.type('CPF / CNPJ', truck.proprietario_documento);
  await south.click('Vincular');
  await south.inspect('replace-elsewhere');
  await south.type('Motivo da troca', 'Para-brisa trocado', Key.ENTER);
  await south.go('Supervisão');
  await south.click('Abrir');
  await south.click('Aprovar');
  await until('the new binding', async () => (await south.ivce('tag', 'show', fresh)).state === 'bound');

  await until('the news', async () => {
    await north.ivce('hub', 'sync');
    return (await north.ivce('search', truck.placa)).elsewhere.some(
      ({ tid, state }) => tid === fresh && state === 'bound',
    );
  });
  assert.equal((await north.ivce('tag', 'show', old)).state, 'cancelled');
});

test('a site pairs, hands its work over with one button, and takes the answer from a dropped file', async (t) => {
  const [head, site] = [new Desk(t), new Desk(t)];
  const [card, ownCard, out, back] = ['matriz.json', 'obra.json', 'ida.malote', 'volta.malote'].map((name) =>
    path.join(site.home, name),
  );
  const tids = await head.stock(4);
  const { fingerprint } = await head.ivce('station', 'card', card);
  await site.ivce('station', 'card', ownCard);
  await head.ivce('station', 'trust', ownCard, '--name', 'Obra');
  shareTheWorld(head, site);

  await site.open();
  await site.go('Configuração');
  await site.click('Dados e outros postos');
  await site.click('Parear com outro posto');
  await answerDialog('Control_L+l', card, 'Return');
  await site.type('Nome do outro posto', 'Matriz', Key.ENTER);
  await site.see(`Matriz ${fingerprint}`);
  await site.click('Enviar por ele');
  await site.see('Por malote, para Matriz');
  await site.driver.executeScript('document.querySelector("main").scrollTo(0, 9999)');
  await site.inspect('pouch-settings');

  await head.ivce('pouch', 'send', back, '--to', 'Obra', '--tags', '4');
  await site.drop(back);
  await site.see('Tags prontas: 4');
  await site.click('Fechar');
  await site.click('Cortar a rede');
  await bind(site, tids[0]);
  await bind(site, tids[1]);
  await site.go('Fila');
  await site.see('Aguarda o próximo malote');
  await site.click('Enviar malote');
  await site.click('Escolher passando no gravador');
  await site.ivce('training', 'present', tids[2]);
  await site.see('Tags prontas: 1');
  await site.inspect('pouch-send');
  await site.click('Escolher');
  await answerDialog('Control_L+a', out, 'Return');
  await site.see('Pedidos novos: 2');
  await site.inspect('pouch-sent');
  await site.click('Fechar');
  await site.see('Entregue a Matriz');
  await site.inspect('pouch-queue');

  await site.drop(out);
  await site.see('Este malote é para outro posto: Matriz');
  await site.click('Fechar');
  const { requests, tags } = await head.ivce('pouch', 'receive', out);
  assert.deepEqual([requests, tags], [2, 1]);
  await head.ivce('queue', 'run');
  await head.ivce('pouch', 'send', back, '--to', 'Obra', '--force');
  for (const words of ['Resultados: 2', 'Já estavam aqui']) {
    await site.drop(back);
    await site.see(words);
    await site.inspect('pouch-received');
    await site.click('Fechar');
  }

  const [truck, sheet] = [await site.ivce('training', 'truck'), path.join(site.home, 'equipe.csv')];
  const fields = ['placa', 'renavam', 'chassi', 'uf', 'proprietario_nome', 'proprietario_documento'];
  fs.writeFileSync(
    sheet,
    `${fields.join(';')};Tag\n${fields.map((field) => truck[field]).join(';')};${tids[3].slice(-6)}`,
  );
  await site.go('Veículos');
  await site.find('button', 'Importar frota');
  await site.drop(sheet);
  await site.click('Estas tags já foram coladas');
  await site.see('Instalações para um supervisor aprovar: 1');
  await site.inspect('crew-sheet');
  await site.click('Importar');
  await until('the installation', async () => (await site.ivce('tag', 'stock')).by_state.fitted);
  assert.deepEqual((await site.ivce('tag', 'stock')).by_state, { bound: 2, dispatched: 1, fitted: 1 });
});
