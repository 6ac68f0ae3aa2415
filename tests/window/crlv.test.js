import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { Key } from 'selenium-webdriver';

import { Desk, until } from './driver.js';

const VERIFIED = 'Assinatura da SENATRAN conferida';

/** Saves a new sample CRLV under this name. Gives its path and its vehicle. */
async function sample(desk, name) {
  const file = path.join(desk.home, name);
  fs.copyFileSync((await desk.ivce('training', 'crlv')).path, file);
  return { file, ...(await desk.ivce('crlv', file)) };
}

/** Has Poppler draw a PDF's page, and gives the picture's path. */
function picture(pdf, ...options) {
  const file = `${pdf}${options.join('')}.picture`;
  fs.writeFileSync(file, execFileSync('pdftoppm', [...options, pdf], { maxBuffer: 1 << 26, stdio: 'pipe' }));
  return file;
}

function helper(desk, program, ...args) {
  const child = spawn(program, args, { env: desk.env, stdio: ['pipe', 'pipe', 'ignore'] });
  desk.children.push(child);
  return child;
}

/** Another program puts a file's bytes on the X clipboard, and the person presses Ctrl+V. */
async function paste(desk, file, type) {
  helper(desk, 'xclip', '-quiet', '-selection', 'clipboard', '-target', type, file);
  const held = () => execFileSync('xclip', ['-out', '-selection', 'clipboard', '-target', type], { stdio: 'pipe' });
  await until('the clipboard', async () => held().equals(fs.readFileSync(file)));
  await desk.driver.actions().keyDown(Key.CONTROL).sendKeys('v').keyUp(Key.CONTROL).perform();
}

/** The window will find the simulated camera, and no real one. Gives the file that it films. */
function plugInCamera(desk) {
  const [plugins, frame] = [path.join(desk.home, 'plugins'), path.join(desk.home, 'frame.pgm')];
  fs.mkdirSync(plugins);
  const flags = execFileSync('pkg-config', ['--cflags', '--libs', 'gstreamer-1.0']).toString().trim().split(/ +/);
  execFileSync('cc', ['-shared', '-fPIC', '-o', `${plugins}/libgstcamera.so`, 'tests/peers/camera.c', ...flags]);
  const real = 'v4l2deviceprovider:0,pipewiredeviceprovider:0,libcameraprovider:0';
  Object.assign(desk.env, { CAMERA_FRAME: frame, GST_PLUGIN_PATH: plugins, GST_PLUGIN_FEATURE_RANK: real });
  return frame;
}

async function withReadyTag(desk) {
  const [tid] = await desk.stock(1);
  await desk.ivce('training', 'present', tid);
}

/** The second and third actions. */
async function bindVerified(desk, placa, name) {
  await desk.see(VERIFIED);
  await desk.inspect(`${name}-filled`);
  await desk.click('Vincular');
  await desk.find('dialog span', VERIFIED);
  await desk.inspect(`${name}-confirm`);
  await desk.click('Confirmar vínculo');
  await desk.see('Vínculo registrado');
  await desk.see(VERIFIED);
  const [request] = (await desk.ivce('queue', 'list')).requests;
  assert.deepEqual([request.placa, request.crlv.is], [placa, 'verified']);
}

test('by paste, a ready tag is three actions from a queued binding', async (t) => {
  const desk = new Desk(t);
  await withReadyTag(desk);
  const [first, second] = [await sample(desk, '1.pdf'), await sample(desk, '2.pdf')];
  await desk.open();
  await desk.see('Tag pronta');
  await paste(desk, picture(first.file, '-png', '-r', '130'), 'image/png');
  await bindVerified(desk, first.placa, 'crlv-paste');
  await desk.inspect('crlv-receipt');

  // The next truck's file is copied in a file manager.
  const list = path.join(desk.home, 'copied');
  fs.writeFileSync(list, `file://${second.file}\r\n`);
  await paste(desk, list, 'text/uri-list');
  await until('the next truck', async () => (await desk.value('Placa')) === second.placa);

  fs.writeFileSync(list, '51 3000-0000');
  await (await desk.field('Telefone')).click();
  await paste(desk, list, 'UTF8_STRING');
  await until('the pasted text', async () => (await desk.value('Telefone')) === '51 3000-0000');
  await desk.see(VERIFIED);
});

test('by camera, a ready tag is three actions from a queued binding', async (t) => {
  const desk = new Desk(t);
  const frame = plugInCamera(desk);
  await withReadyTag(desk);
  const { file, placa } = await sample(desk, '1.pdf');
  const show = (...area) =>
    fs.renameSync(picture(file, '-gray', '-r', '170', '-W', '960', '-H', '720', ...area), frame);
  show('-y', '900');
  await desk.open();
  await desk.see('Tag pronta');

  await desk.click('Câmera');
  const isLive =
    'const video = document.querySelector("video"); return video.videoWidth > 0 && video.currentTime > 0.5';
  await until('the live view', () => desk.driver.executeScript(isLive));
  await desk.driver.executeScript('window.filmed = document.querySelector("video").srcObject');
  await desk.inspect('crlv-camera');
  show('-y', '0');
  await bindVerified(desk, placa, 'crlv-camera');
  assert.equal(await desk.driver.executeScript('return window.filmed.active'), false);

  fs.rmSync(frame);
  desk.kill();
  await desk.open();
  await desk.click('Câmera');
  await desk.see('Não foi possível usar a câmera');
});

test('editing a signed field takes the mark off, through parking and a restart, until it is put back', async (t) => {
  const desk = new Desk(t);
  const { file, placa, cor } = await sample(desk, '1.pdf');
  await desk.open();
  await desk.drop(file);
  await desk.see(VERIFIED);
  await desk.type('Cor', 'AZUL');
  await desk.see(`No CRLV assinado: ${cor}`);
  await desk.type('Placa', 'ZZ');
  await desk.see(`No CRLV assinado: ${placa}`);
  assert.ok(!(await desk.text()).includes(VERIFIED));
  await desk.inspect('crlv-edited');

  await desk.click('Guardar para depois');
  await until('an empty form', async () => !(await desk.text()).includes('CRLV assinado'));
  desk.kill();
  await desk.open();
  await desk.click('ZZ');
  await desk.see('Difere do CRLV assinado em: Placa, Cor');
  await desk.click('Voltar ao assinado');
  await desk.see(VERIFIED);
  assert.deepEqual([await desk.value('Placa'), await desk.value('Cor')], [placa, cor]);
});

test('a document that cannot be read, or contradicts itself, is shown beside the form for typing', async (t) => {
  const desk = new Desk(t);
  await withReadyTag(desk);
  const first = await sample(desk, '1.pdf');
  await desk.open();
  await desk.drop(picture(first.file, '-jpeg', '-r', '50'));
  await desk.see('Fotografe de perto o QR code grande');
  await desk.click('Ampliar');
  await until('the picture', () => desk.driver.executeScript('return document.querySelector("canvas").height > 500'));
  await desk.inspect('crlv-unreadable');

  // Its font now says that each 9 on the page is an 8.
  const altered = path.join(desk.home, 'altered.pdf');
  fs.writeFileSync(altered, fs.readFileSync(first.file, 'latin1').replace('<0039>\n', '<0038>\n'), 'latin1');
  await desk.drop(altered);
  await desk.see('Nada foi preenchido');
  assert.equal(await desk.value('Placa'), '');
  await desk.inspect('crlv-altered');

  const typed = { Placa: 'placa', 'Código RENAVAM': 'renavam', Chassi: 'chassi', UF: 'uf' };
  for (const [label, name] of Object.entries({ ...typed, Nome: 'proprietario_nome', CPF: 'proprietario_documento' }))
    await desk.type(label, first[name]);
  await desk.click('Vincular');
  await desk.find('dialog p', 'Um CRLV deste veículo não passou na conferência. O vínculo vai aguardar um supervisor');
  await desk.click('Confirmar vínculo');
  await desk.go('Supervisão');
  await desk.see('Um CRLV deste veículo não passou na conferência');
  await desk.inspect('crlv-review');
});

test('of a tractor and its trailer in one file one is chosen, and the scanner reads the next', async (t) => {
  const desk = new Desk(t);
  const trucks = [await sample(desk, '1.pdf'), await sample(desk, '2.pdf'), await sample(desk, '3.pdf')];
  const both = path.join(desk.home, 'both.pdf');
  execFileSync('qpdf', ['--empty', '--pages', trucks[0].file, trucks[1].file, '--', both]);
  const scanner = helper(desk, '/usr/bin/python3', 'tests/peers/scanner.py');
  const port = await new Promise((resolve) => scanner.stdout.once('data', (line) => resolve(`${line}`.trim())));
  await desk.ivce('scanner', 'use', port);
  await desk.open();

  await desk.drop(both);
  await desk.click(trucks[1].placa);
  await desk.inspect('crlv-choice');
  await desk.click('Usar este CRLV');
  await desk.see(VERIFIED);
  assert.equal(await desk.value('Placa'), trucks[1].placa);

  scanner.stdin.write(`${picture(trucks[2].file, '-png', '-r', '200', '-H', '700')}\n`);
  await until('the scanned truck', async () => (await desk.value('Placa')) === trucks[2].placa);
  await desk.click('Guardar para depois');
  await desk.type('Placa', trucks[0].placa);
  await desk.click(trucks[0].placa);
  await desk.see(VERIFIED);

  await desk.go('Configuração');
  await desk.click('Gravador');
  await desk.see(`Leitor de QR code ${port}`);
  await desk.inspect('settings-scanner');
  await desk.click('Posto');
  await desk.see('até 13/08/2029');
  await desk.driver.executeScript('document.querySelector("#title-preferences").scrollIntoView()');
  await desk.inspect('settings-preferences');
  await desk.driver.executeScript('document.querySelector("main").scrollTo(0, 9999)');
  await desk.inspect('settings-crlv-keys');
  scanner.kill();
  await desk.go('Instalar');
  await desk.see('O leitor de QR code não responde');
});
