import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { test } from 'node:test';

import { Key } from 'selenium-webdriver';

import { Desk, PASSWORD, PROGRAMS, until } from './driver.js';

/** What is left to the page on Windows, inside the title bar and the task bar. */
const SCREENS = { '1366x768': [1366, 697], '1080p-at-150': [1280, 641] };

test('every screen fits a 1366×768 display, and a 1080p one at 150%', async (t) => {
  const desk = await new Desk(t).open();
  await desk.go('Supervisão');
  await desk.click('Semana de exemplo');
  await desk.see('Para aprovar · 20');
  const measure = `const main = document.querySelector('main');
    return [main.scrollWidth - main.clientWidth, document.querySelector('footer').getBoundingClientRect().bottom - innerHeight]`;
  for (const [display, [width, height]] of Object.entries(SCREENS)) {
    await desk.driver.manage().window().setRect({ width, height });
    await until('the size', async () => (await desk.driver.executeScript('return innerHeight')) === height);
    for (const screen of ['Instalar', 'Preparar tags', 'Fila', 'Supervisão', 'Estoque', 'Veículos', 'Configuração']) {
      await desk.go(screen);
      await desk.find('h1', screen);
      await desk.shoot(`${display}-${screen}`);
      const [sideways, below] = await desk.driver.executeScript(measure);
      assert.ok(sideways <= 0 && below <= 0.5, `${screen} on ${display}: ${sideways}, ${below}`);
    }
  }

  await desk.go('Supervisão');
  await (await desk.find('input', 'Marcar')).click();
  await desk.driver.executeScript('document.querySelector("main").scrollTo(0, 9999)');
  const approve = await desk.find('button', 'Aprovar');
  const top = await desk.driver.executeScript('return arguments[0].getBoundingClientRect().top', approve);
  await desk.shoot('review-scrolled');
  assert.ok(top > 0 && top < 120, `the bulk buttons are at ${top}`);
});

test("a browser's keys and menu do nothing, and the web view keeps nothing that was typed", async (t) => {
  const desk = await new Desk(t).open();
  const isStopped = (type, init, selector = 'h1') =>
    desk.driver.executeScript(
      `return !document.querySelector(arguments[2]).dispatchEvent(
         new KeyboardEvent(arguments[0], { bubbles: true, cancelable: true, ...arguments[1] }))`,
      type,
      init,
      selector,
    );
  for (const key of [{ key: 'F5' }, { key: 'R', ctrlKey: true, shiftKey: true }, { key: 'ArrowLeft', altKey: true }])
    assert.ok(await isStopped('keydown', key), key.key);
  for (const key of [{ key: 'r' }, { key: 'v', ctrlKey: true }, { key: 'r', ctrlKey: true, altKey: true }])
    assert.ok(!(await isStopped('keydown', key)), key.key);
  await desk.field('Placa');
  assert.deepEqual(
    [await isStopped('contextmenu', {}), await isStopped('contextmenu', {}, 'main input')],
    [true, false],
  );

  await desk.invoke('station', { command: { name: 'TakeFleet', with: { fleet: 'JOANA PRADO' } } });
  await desk.type('Nome', 'JOANA PRADO', Key.TAB);
  await until('the form to be kept', async () => {
    const drafts = await desk.invoke('station', { command: { name: 'ListDrafts', with: {} } });
    return JSON.stringify(drafts).includes('JOANA PRADO');
  });
  assert.equal(await desk.driver.executeScript('return localStorage.length + sessionStorage.length'), 0);
});

test('started in the tray, the console sends with no window until it is started again', async (t) => {
  const desk = new Desk(t);
  await desk.ivce('environment', 'treinamento');
  const { tid } = await desk.ivce('training', 'present');
  await desk.ivce('tag', 'prepare');
  const start = (...args) => spawn(path.join(PROGRAMS, 'ivce-console'), args, { env: desk.env, stdio: 'ignore' });
  const isShown = () => execFileSync('/usr/bin/python3', ['tests/peers/shown.py']).includes('IVC-e Console');
  desk.children.push(start('--tray'));
  await until('the grant', async () => (await desk.ivce('tag', 'show', tid)).identifier);
  assert.ok(!isShown());
  await until('the window', async () => {
    await new Promise((resolve) => start().on('exit', resolve));
    return isShown();
  });
});

test('a technician is offered nothing that she would be refused', async (t) => {
  const desk = new Desk(t);
  for (const line of ['environment producao', 'user init chefia', 'user add bancada'])
    await desk.ivce(...line.split(' '));
  await desk.open();
  await desk.type('Nome', 'bancada');
  await desk.type('Senha', PASSWORD, Key.ENTER);
  await desk.see('Falta um supervisor concluir');
  await desk.go('Configuração');
  let seen = '';
  for (const tab of ['Posto', 'Certificado e back office', 'Gravador', 'Usuários']) {
    await desk.click(tab);
    await desk.inspect(`technician-${tab}`);
    seen += await desk.text();
  }
  assert.doesNotMatch(seen, /Procurar certificados|arquivo A1|Próximo:|Dados e outros|Preferências|Salvar o perfil/);
});

test('a long job shows how far it has got, and the window goes on working', async (t) => {
  const desk = await new Desk(t).open();
  await desk.stock(1);
  // A pipe holds the job up until somebody reads it.
  const pipe = `${desk.home}/relatorio.csv`;
  execFileSync('mkfifo', [pipe]);
  const report = { from: '2000-01-01', to: '2099-01-01', rows: 'requests', file: { path: pipe, replace: true } };
  const begin = 'window.__TAURI_INTERNALS__.invoke("station", { command: { name: "SaveReport", with: arguments[0] } })';
  await desk.driver.executeScript(begin, report);
  await desk.see('Gravando… 0%');
  await desk.go('Estoque');
  await desk.see('Pronta · 1');
  await desk.inspect('long-job');

  assert.match(await readFile(pipe, 'utf8'), /Inicialização/);
  await until('the end of the job', async () => !(await desk.text()).includes('Gravando…'));
});
