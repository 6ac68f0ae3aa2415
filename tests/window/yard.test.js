import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { Key } from 'selenium-webdriver';

import { answerDialog, Desk, until } from './driver.js';

const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });

const press = (desk, ...keys) =>
  desk.driver
    .actions()
    .sendKeys(...keys)
    .perform();

/** What has the focus, by its label or its own words. */
function focused(desk) {
  return desk.driver.executeScript(`const it = document.activeElement;
    return it === document.body ? '' : (it.ariaLabel ?? (it.labels?.[0] ?? it).textContent).trim()`);
}

const awaitFocus = (desk, words) => until(`the focus on ${words}`, async () => (await focused(desk)).startsWith(words));

async function tabTo(desk, words, { backwards = false } = {}) {
  await desk.find('button, label', words);
  for (let presses = 0; !(await focused(desk)).startsWith(words); presses++) {
    assert.ok(presses < 60, `Tab does not reach ${words}`);
    const actions = desk.driver.actions();
    await (
      backwards ? actions.keyDown(Key.SHIFT).sendKeys(Key.TAB).keyUp(Key.SHIFT) : actions.sendKeys(Key.TAB)
    ).perform();
  }
}

/** A sheet of thirty trucks with no owner or UF, and a zip with pictures of the first three's CRLVs. */
async function customersFiles(desk) {
  const [sheet, zip, pictures] = ['Rodo Sul.csv', 'fotos.zip', 'fotos'].map((name) => path.join(desk.home, name));
  fs.mkdirSync(pictures);
  const trucks = [];
  while (trucks.length < 3) {
    const { path: pdf } = await desk.ivce('training', 'crlv');
    run('pdftoppm', '-jpeg', '-r', '130', '-singlefile', pdf, path.join(pictures, `IMG_${trucks.length}`));
    trucks.push(await desk.ivce('crlv', pdf));
  }
  while (trucks.length < 30) trucks.push(await desk.ivce('training', 'truck'));
  fs.writeFileSync(path.join(pictures, 'recado.txt'), 'Faltam os outros.');
  run('/usr/bin/python3', '-m', 'zipfile', '--create', zip, pictures);
  const rows = trucks.map(({ placa, renavam, chassi, marca_modelo }, index) =>
    [101 + index, placa, renavam, chassi, marca_modelo, index % 2 ? 'Carreta' : 'Cavalo', 'Grãos'].join(';'),
  );
  fs.writeFileSync(
    sheet,
    ['Frota;Placa;Renavam;Chassi;Marca/Modelo;Tipo;Centro de custo', ...rows].join('\r\n'),
    'latin1',
  );
  return { sheet, zip, trucks };
}

test('by keyboard, a sheet with no owner and a zip of pictures become a closing list', async (t) => {
  const desk = new Desk(t);
  const tids = await desk.stock(28);
  const { sheet, zip, trucks } = await customersFiles(desk);
  await desk.open();
  await awaitFocus(desk, 'Placa');

  await tabTo(desk, 'Veículos', { backwards: true });
  await press(desk, Key.ENTER);
  for (const [button, file] of [
    ['Importar', sheet],
    ['Juntar arquivos', zip],
  ]) {
    await tabTo(desk, button === 'Importar' ? 'Importar frota' : button, { backwards: button === 'Importar' });
    await press(desk, Key.ENTER);
    await answerDialog('Control_L+l', file, 'Return');
    await desk.see(`Prontos para instalar: ${file === zip ? 3 : 0} de 30`);
  }
  await desk.see('fotos/recado.txt');
  await desk.inspect('yard-preview');
  for (const [label, text] of [
    ['Nome', 'RODO SUL LTDA'],
    ['CPF / CNPJ', '11222333000181'],
    ['UF', 'RS'],
  ]) {
    await tabTo(desk, label);
    await press(desk, text, Key.ENTER);
  }
  await desk.see('Prontos para instalar: 30 de 30');
  await tabTo(desk, 'Importar 30', { backwards: true });
  await press(desk, Key.ENTER);
  await desk.see('Sem tag · 30');
  await tabTo(desk, 'Instalar', { backwards: true });
  await press(desk, Key.ENTER);
  await awaitFocus(desk, 'Placa');

  for (const [index, tid] of tids.entries()) {
    await desk.ivce('training', 'present', tid);
    await press(desk, index % 3 === 2 ? String(101 + index) : trucks[index].placa.toLowerCase());
    await desk.see('Tag pronta');
    if (index === 20) await desk.inspect('yard-day');
    await press(desk, Key.ENTER);
    await awaitFocus(desk, 'Confirmar vínculo');
    await press(desk, Key.ENTER);
    await awaitFocus(desk, 'Próximo veículo');
  }

  await press(desk, Key.ENTER);
  for (const [number, reason] of [
    ['129', 'Em viagem'],
    ['130', 'Para-brisa quebrado'],
  ]) {
    await tabTo(desk, 'Não instalado', { backwards: true });
    await press(desk, Key.ENTER);
    await awaitFocus(desk, 'Placa ou número');
    await press(desk, number, Key.TAB, reason, Key.ENTER);
    await desk.see(`${trucks[number - 101].placa} ficou como não instalado`);
  }
  await desk.see('28 de 30 com tag · 2 não instalados');
  await tabTo(desk, 'Fechamento');
  await press(desk, Key.ENTER);
  await awaitFocus(desk, 'PDF');
  await desk.inspect('yard-closing');
  await press(desk, Key.ENTER);
  const list = path.join(desk.home, 'fechamento.pdf');
  await answerDialog('Control_L+a', list, 'Return');
  await desk.see('Salvo, com assinatura digital');

  const [fitted, unfitted] = run('pdftotext', '-layout', list, '-').split(/^\s*Não instalados$/m);
  trucks
    .slice(0, 28)
    .forEach(({ placa }, index) => assert.match(fitted, new RegExp(`${placa} +${101 + index} +Grãos`)));
  assert.match(unfitted, new RegExp(`${trucks[28].placa} .*Em viagem\\s+${trucks[29].placa} .*Para-brisa quebrado`));
  const { requests } = await desk.ivce('queue', 'list', '--all');
  const bound = requests.filter(({ placa }) => placa).map(({ placa, subject }) => [placa, subject]);
  assert.deepEqual(new Map(bound), new Map(tids.map((tid, index) => [trucks[index].placa, tid])));
  assert.equal(requests.filter(({ crlv }) => crlv?.is === 'verified').length, 3);
});

test('a fitted truck takes its photos and its receiver, is drawn to be printed, and is re-plated at a stated cost', async (t) => {
  const desk = new Desk(t);
  await desk.ivce('config', '--require-photo', 'true', '--company', 'Posto Três Irmãos');
  await desk.stock(2);
  execFileSync('/usr/bin/python3', [path.resolve('tests/peers/photos.py'), '2', '800'], { cwd: desk.home });
  await desk.open();
  const placa = await desk.fit();
  await desk.see('Falta a foto da instalação');
  await desk.inspect('yard-receipt');

  await desk.click('Fotos e entrega');
  await desk.field('Local da tag');
  await desk.drop(...['photo0.jpg', 'photo1.jpg'].map((name) => path.join(desk.home, name)));
  await desk.find('button', 'Retirar Foto 2');
  await desk.type('Quem recebeu', 'Motorista da frota');
  await desk.inspect('yard-proof');
  await desk.click('Retirar Foto 1');
  await desk.click('Salvar');
  await until('the warning to go', async () => !(await desk.text()).includes('Falta a foto'));
  const { tid } = (await desk.ivce('search', placa)).vehicles[0].tags[0];
  const proof = await until('the remarks', async () => {
    const { remarks, pictures } = await desk.ivce('attach', tid);
    return remarks.receiver && [remarks.receiver, ...pictures.map(({ kind }) => kind)];
  });
  assert.deepEqual(proof, ['Motorista da frota', 'photo', 'crlv']);

  await desk.click('Imprimir comprovante');
  // Under WebDriver, WebKit opens no dialog for printing.
  const printed = 'const sheet = document.getElementById("printed"); return [sheet.naturalWidth, sheet.naturalHeight]';
  assert.deepEqual(await until('the sheet', () => desk.driver.executeScript(printed)), [1979, 2800]);

  await desk.go('Veículos');
  await (await desk.find('input', 'Buscar')).sendKeys(placa);
  await desk.click('Vendido ou nova placa');
  await desk.see('Isto custa uma tag nova');
  await desk.inspect('yard-replated');
  await desk.click('Seguir para a tag nova');
  await until('the form', async () => (await desk.value('Chassi')) && (await desk.value('Placa')) === '');
});
