import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Desk } from './driver.js';

test('three tags fitted offline are bound after a restart, with no click', async (t) => {
  const desk = new Desk(t);
  await desk.stock(3);
  await desk.open();
  await desk.click('Cortar a rede');
  await desk.see('Sem conexão');
  for (let truck = 0; truck < 3; truck++) {
    await desk.fit();
    await desk.see('Vínculo na fila');
    await desk.click('Próximo veículo');
  }

  desk.kill();
  await desk.open();
  await desk.go('Fila');
  await desk.see('3 pedidos');
  await desk.see('Aguarda a conexão');
  await desk.inspect('queue-offline');
  await desk.click('Religar a rede');

  await desk.see('Nada na fila');
  assert.equal((await desk.ivce('tag', 'list', '--state', 'bound')).length, 3);
});

test('a refused binding is raised with the phone, and is corrected without the tag', async (t) => {
  const desk = new Desk(t);
  await desk.stock(1);
  await desk.open();
  await desk.fit({ Placa: 'ZZZ1A23', 'Telefone do motorista': '(51) 99999-0000' });
  await desk.see('Vínculo recusado');
  await desk.click('Tirar a tag');

  await desk.go('Fila');
  await desk.see('Chame o veículo de volta: (51) 99999-0000');
  await desk.inspect('queue-refused');
  await desk.click('Decidir');
  await desk.click('Corrigir e reenviar');
  await desk.type('Placa', 'ABC1A23');
  await desk.click('Vincular');
  await desk.acceptWarnings();
  await desk.click('Confirmar vínculo');
  await desk.click('Enviar agora');
  await desk.see('Vínculo confirmado');
  await desk.see('Em dia');
});

test('a lost reply waits for a person, and a refused resend does not settle it', async (t) => {
  const desk = new Desk(t);
  await desk.stock(1);
  await desk.open();
  await desk.click('Perder uma resposta');
  await desk.fit();
  await desk.see('Vínculo em dúvida');
  await desk.click('Ver o pedido');
  await desk.click('Reenviar');
  await desk.type('Motivo', 'O atendente não achou o pedido');
  await desk.click('Reenviar');
  await desk.see('O reenvio foi recusado');
  await desk.inspect('request-in-doubt');

  await desk.click('Foi executado');
  await desk.type('Motivo', 'Protocolo 4471');
  await desk.click('Foi executado');
  await desk.see('Protocolo 4471');
  await desk.see('Dado como executado por um supervisor');
  assert.equal((await desk.ivce('tag', 'list', '--state', 'bound')).length, 1);
});
