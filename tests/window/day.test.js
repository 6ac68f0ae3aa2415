import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { test } from 'node:test';

import { Key } from 'selenium-webdriver';

import { Desk, PASSWORD, PROGRAMS, until } from './driver.js';

const SCREENS = ['Instalar', 'Preparar tags', 'Fila', 'Supervisão', 'Estoque', 'Veículos', 'Configuração'];

test('the first run offers Treinamento, and leads through a real set-up', async (t) => {
  const desk = await new Desk(t).open({ isNew: true });
  await desk.see('Bem-vindo');
  await desk.inspect('welcome');
  await desk.click('Configurar um posto');
  await desk.see('Homologação');
  desk.kill();
  for (const line of ['environment homologacao', 'user init chefia']) await desk.ivce(...line.split(' '));
  await desk.open();
  await desk.type('Nome', 'chefia');
  await desk.type('Senha', PASSWORD, Key.ENTER);
  await desk.click('Próximo: Certificado');
  await desk.inspect('first-steps');
  await desk.ivce('config', '--client-id', '1001', '--address', await desk.serve());
  await until('the connection', async () => (await desk.ivce('status')).to_set_up.length === 3);
  assert.deepEqual((await desk.ivce('status')).to_set_up, ['certificate', 'programmer', 'doctor']);
});

test('a whole installation takes no mouse', async (t) => {
  const desk = await new Desk(t).open();
  const keys = (...sent) =>
    desk.driver
      .actions()
      .sendKeys(...sent)
      .perform();
  const focused = () =>
    desk.driver.executeScript(
      'const it = document.activeElement; return it === document.body ? "" : (it.labels?.[0] ?? it).textContent.trim()',
    );
  const reach = (words) =>
    until(
      `the focus on "${words}"`,
      async () => (await focused()).startsWith(words) || keys(Key.TAB).then(() => false),
    );
  const press = (words) => reach(words).then(() => keys(Key.ENTER));
  const truck = await desk.ivce('training', 'truck');

  await press('Pôr tag nova');
  await desk.see('Tag em branco');
  await press('Inicializar');
  const fields = {
    Placa: 'placa',
    'Código RENAVAM': 'renavam',
    Chassi: 'chassi',
    UF: 'uf',
    'Nome do': 'proprietario_nome',
    CPF: 'proprietario_documento',
  };
  for (const [label, name] of Object.entries(fields)) await reach(label).then(() => keys(truck[name]));
  await desk.see('Tag pronta');
  await press('Vincular');
  await desk.see('Esta tag vai neste veículo?');
  await press('Confirmar vínculo');
  await desk.see('O envio começa em');
  await press('Enviar agora');
  await desk.see('Vínculo confirmado');
  assert.equal((await desk.ivce('tag', 'list', '--state', 'bound'))[0].placa, truck.placa);
});

test('closing with work open asks first, the sender goes on unseen, and a second start shows the same window', async (t) => {
  const desk = new Desk(t);
  await desk.stock(1);
  await desk.open();
  await desk.click('Cortar a rede');
  await desk.fit();
  const window = (...args) =>
    execFileSync('/usr/bin/python3', ['tests/peers/window_manager.py', ...args], { encoding: 'utf8' }).trim();
  window('close');
  await desk.see('Há 1 pedido em aberto');
  await desk.inspect('closing');
  await desk.click('Continuar enviando');
  await until('the window to hide', async () => window('count') === '0');
  await desk.invoke('training', { control: { control: 'network', online: true } });
  await until('the binding', async () => (await desk.ivce('tag', 'stock')).by_state.bound === 1);

  execFileSync(path.join(PROGRAMS, 'ivce-console'), { env: desk.env, timeout: 30_000 });
  await until('the window to return', async () => window('count') === '1');
});

test('every screen holds in the dark, and in the room that 1366×768 leaves at 150%', async (t) => {
  const desk = new Desk(t, { GTK_THEME: 'Adwaita:dark' });
  await desk.ivce('training', 'week');
  await desk.open();
  assert.ok(await desk.driver.executeScript('return matchMedia("(prefers-color-scheme: dark)").matches'));
  execFileSync('/usr/bin/python3', ['tests/peers/window_manager.py', 'resize', '910', '480']);
  await until('the smaller window', () => desk.driver.executeScript('return innerWidth === 910'));
  await desk.click('Pôr tag do estoque');
  await desk.click('CRLV de exemplo');
  // Both widths are rounded to whole pixels, so a table that fits can measure one over.
  const overflow = `return [...document.querySelectorAll('body, main, .card')]
    .map((it) => ({ over: it.scrollWidth - it.clientWidth, text: it.textContent.slice(0, 40) }))
    .filter((it) => it.over > 1)`;
  const tabs = 'return [...document.querySelectorAll("h1 ~ div > [aria-pressed]")].map((it) => it.textContent.trim())';
  for (const screen of SCREENS) {
    await desk.go(screen);
    const names = await desk.driver.executeScript(tabs);
    for (const tab of names.length > 0 ? names : ['']) {
      if (tab) await (await desk.find('h1 ~ div > button', tab)).click();
      await desk.inspect(`dark-${screen}-${tab}`);
      assert.deepEqual(await desk.driver.executeScript(overflow), [], `${screen} ${tab}`);
    }
  }
});
