// First contact with a back office: the rehearsal, a fault common to all, and closing with a reply out.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { Key } from 'selenium-webdriver';

import { Desk, PASSWORD, until } from './driver.js';

async function setUp(desk, environment, address) {
  const key = path.join(desk.home, 'key.pem');
  execFileSync('openssl', ['genrsa', '-out', key, '2048']);
  const lines = [`environment ${environment}`, 'user init chefia', `config --client-id 1001 --address ${address}`];
  for (const line of [...lines, 'contract use --accept-reconstructed', `certificate use --pfx ${key}`])
    await desk.ivce(...line.split(' '));
}

async function signIn(desk) {
  await desk.open();
  await desk.click('chefia');
  await desk.type('Senha', PASSWORD, Key.ENTER);
}

test('a rehearsal in Homologação shows each message and how it was understood', async (t) => {
  const desk = new Desk(t);
  await setUp(desk, 'homologacao', await desk.serve());
  await signIn(desk);
  await desk.go('Configuração');
  await desk.click('Certificado e back office');
  await desk.click('Ensaiar');
  await desk.see('O ensaio foi até o fim');
  await desk.inspect('rehearsal');
  assert.match(
    await desk.text(),
    /inicializaIvceTag\s+Em processamento[^]*vinculaIVCe\s+Concluído[^]*cancelaIVCe\s+Concluído/,
  );
  await (await desk.find('summary', 'vinculaIVCe')).sendKeys(Key.ENTER);
  await desk.see('<resultado>SUCESSO</resultado>');
  await desk.inspect('rehearsal-messages');
});

/** A back office that knows no token, and whose answer to a binding is `office.bind()`. */
async function scripted(t) {
  const envelope = (content) =>
    `<Envelope xmlns="http://schemas.xmlsoap.org/soap/envelope/"><Body>${content}</Body></Envelope>`;
  const reply = (name, result) =>
    envelope(
      `<${name} xmlns="http://webservices.brasil-id.org.br/ivce/"><resultado xmlns="">${result}</resultado></${name}>`,
    );
  const office = {
    bound: reply('vinculaIVCeResponse', 'SUCESSO'),
    fault: envelope('<Fault><faultcode>Client</faultcode><faultstring>Elemento inesperado</faultstring></Fault>'),
  };
  const server = http.createServer(async (request, response) => {
    const isBinding = request.headers.soapaction?.includes('vinculaIVCe');
    response.end(isBinding ? await office.bind() : reply('recuperaStatusInicializacaoResponse', 'TOKEN_DESCONHECIDO'));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  t.after(() => server.close().closeAllConnections());
  return Object.assign(office, { address: `http://127.0.0.1:${server.address().port}/` });
}

test('a fault common to all stops the queue, one act resumes it, and ending the window waits for a reply', async (t) => {
  const [desk, office] = [new Desk(t), await scripted(t)];
  const states = async () => (await desk.ivce('tag', 'stock')).by_state;
  async function bind(number) {
    const truck = path.join(desk.home, 'truck.json');
    fs.writeFileSync(truck, JSON.stringify(await desk.ivce('training', 'truck', '--environment', 'treinamento')));
    await desk.ivce('tag', 'bind', '--tid', `E2000000000${number}`, '--vehicle', truck);
  }
  office.bind = () => office.fault;
  await setUp(desk, 'producao', office.address);
  for (const number of [1, 2, 3, 4]) await bind(number);
  await signIn(desk);
  await desk.go('Fila');
  await desk.see('os primeiros pedidos tiveram todos a mesma falha');
  await desk.inspect('common-fault');

  office.bind = () => office.bound;
  await desk.click('Retomar o envio');
  await desk.see('2 pedidos recusados por essa falha voltam');
  await desk.inspect('common-fault-resume');
  await desk.click('Retomar o envio');
  await until('the four bindings', async () => (await states()).bound === 4);
  await until('the warning to go', async () => !(await desk.text()).includes('mesma falha'));

  office.bind = async () => {
    execFileSync('pkill', ['-TERM', '-g', String(desk.server.pid), 'ivce-console']);
    await sleep(1000);
    return office.bound;
  };
  await bind(5);
  await until('the fifth', async () => (await states()).bound === 5);
  await until('the end', async () => (await desk.ivce('status')).link.state === 'unknown');
});
