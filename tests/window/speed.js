// The window's part of `cargo xtask bench`: `speed.js PART FOLDER DATA` prints milliseconds by the name of the work.
// All times are taken inside the page.

import fs from 'node:fs';
import path from 'node:path';

import { Desk } from './driver.js';

const [part, folder, data] = process.argv.slice(2);
const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8');
const cleanUps = [];
const env = { IVCE_DATA: data, ...(part === 'hub' && { IVCE_HUB_PASSWORD: read('password') }) };
const desk = await new Desk({ name: `speed-${part}`, after: (cleanUp) => cleanUps.push(cleanUp) }, env).open();

/** Runs in the page, and gives the parts their tools. */
function tools() {
  const { document, performance, MutationObserver, __TAURI_INTERNALS__: shell } = globalThis;
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const time = async (work) => {
    const started = performance.now();
    await work();
    return performance.now() - started;
  };
  const share = (times, part) => times.sort((a, b) => a - b)[Math.round((times.length - 1) * part)];
  const main = () => document.querySelector('main');
  /** Until the page holds it, and is laid out. */
  const shows = (test) =>
    new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error(`the page says: ${main().textContent.slice(0, 300)}`)), 10_000);
      const look = () => test() && (observer.disconnect(), resolve(main().offsetHeight));
      const observer = new MutationObserver(look);
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      look();
    });
  const press = (words, scope = 'button') =>
    [...document.querySelectorAll(scope)].find((button) => button.textContent.trim().startsWith(words)).click();
  return {
    time,
    share,
    pause,
    shows,
    press,
    anyOf: (items) => items[Math.floor(Math.random() * items.length)],
    says: (words) => () => main().textContent.includes(words),
    has: (selector) => () => main().querySelector(selector),
    call: (name, args = {}) => shell.invoke('station', { command: { name, with: args } }),
    control: (control) => shell.invoke('training', { control: { control } }),
    /** The 95th percentile of 40 runs. */
    async often(work, prepare = () => undefined) {
      const times = [];
      while (times.length < 40) times.push(await time(work.bind(null, await prepare())));
      return share(times, 0.95);
    },
    async leave() {
      press('Configuração', 'nav button');
      await pause(120);
    },
  };
}

const PARTS = {
  async tag({ often, control, shows, says, pause }) {
    const present = async () => {
      await control('remove');
      await shows(() => !says('Tag em branco')());
      await pause(60 + Math.random() * 100);
      await control('present_blank');
    };
    return {
      'Tag presented, to its state on screen, 95th percentile': await often(
        () => shows(says('Tag em branco')),
        present,
      ),
    };
  },

  async queries({ often, call, control, press, shows, has, says, leave, pause, anyOf }, inputs, folder) {
    const { document, Event } = globalThis;
    const { fleet, plates, tids } = inputs;
    const visit = (screen) => () => leave().then(() => (press(screen, 'nav button'), pause(200)));
    const firstRow = () => has('tbody tr')()?.textContent;
    const hasPage = () => has('tbody')()?.getBoundingClientRect().bottom >= globalThis.innerHeight - 40;
    /** From a click until other rows fill the screen. */
    const change = (words) => (before) => (press(words), shows(() => hasPage() && firstRow() !== before));
    const find = (text) => {
      const box = has('input[type=search]')();
      box.value = text;
      box.dispatchEvent(new Event('input', { bubbles: true }));
    };
    const binding = async () => {
      const id = `E2${Date.now().toString(16).padStart(14, '0')}`;
      const placa = `I${anyOf(plates).slice(1, 3)}${1000 + Math.floor(Math.random() * 9000)}`;
      return {
        tag: { from: 'keyboard', tag: { id, again: id }, vouched: true },
        confirmed: { form: { ...(await control('look')).truck, placa }, accepted: [], undoable: true },
      };
    };
    const withdraw = ({ id }) => call('Decide', { id, decision: { action: 'withdraw', glued: false } });
    const file = { path: `${folder}/paper.pdf`, replace: true };
    const times = {};

    // The station first signs and sends what the command line has left.
    await pause(5000);
    await visit('Veículos')();
    const choice = has('select')();
    choice.value = fleet;
    choice.dispatchEvent(new Event('change', { bubbles: true }));

    const screens = {
      Instalar: has('progress'),
      'Preparar tags': says('Preparar tags'),
      Fila: hasPage,
      Supervisão: hasPage,
      Estoque: hasPage,
      Veículos: hasPage,
    };
    for (const [screen, isShown] of Object.entries(screens)) {
      times[`open ${screen}`] = await often(() => (press(screen, 'nav button'), shows(isShown)), leave);
    }
    times['open Configuração'] = await often(
      () => (press('Configuração', 'nav button'), shows(has('#title-environment'))),
      visit('Preparar tags'),
    );
    times['open the charts'] = await often(() => (press('Números'), shows(has('figure'))), visit('Supervisão'));
    for (const [screen, tab] of Object.entries({ Fila: 'Todos', Estoque: 'Vinculada', Veículos: 'Com tag' })) {
      times[`open ${screen} › ${tab}`] = await often(change(tab), () => visit(screen)().then(firstRow));
      let turns = 0;
      // The smaller station has too few pages to go only forwards.
      const turn = (before) => change(turns++ % 3 === 2 ? 'Anterior' : 'Próxima')(before);
      times[`turn a page of ${screen}`] = await often(turn, () => pause(150).then(firstRow));
    }
    times['open a request'] = await often(
      () => (press('Abrir', 'main button'), shows(() => document.querySelector('aside ol, dialog ol'))),
      visit('Supervisão'),
    );
    times['find a tag in Fila'] = await often(
      (tid) => (find(tid.slice(-6)), shows(() => firstRow()?.includes(tid.slice(-6)))),
      () => visit('Fila')().then(() => anyOf(tids)),
    );
    await leave();

    const page = { offset: 0, limit: 50 };
    const calls = {
      search: () => call('Search', { text: anyOf(plates).slice(0, 3) }),
      "find a customer's requests": () => call('FindRequests', { text: fleet, page }),
      "find a customer's pending items": () => call('ListReview', { text: fleet, page, pending: page }),
      'recall a vehicle by its plate': () => call('FindVehicle', { text: anyOf(plates), fleet }),
      "show an installation's proof": () => call('GetProof', { tid: anyOf(tids) }),
      'excuse a vehicle': () => call('ExcuseVehicle', { fleet, placa: anyOf(plates), reason: 'Oficina' }),
      'list the backups': () => call('ListBackups'),
      'list the paired stations': () => call('ListPeers'),
      'save a receipt': () => call('SaveReceipt', { id: 9, paper: 'a4', file }),
      'save a dossier': () => call('SaveDossier', { tid: anyOf(tids), file }),
    };
    for (const [work, ask] of Object.entries(calls)) times[work] = await often(ask);
    times['check a form'] = await often(
      ({ confirmed: { form } }) => call('CheckForm', { form, purpose: { is: 'new' } }),
      binding,
    );
    times['bind, then undo'] = await often((order) => call('BindTag', order).then(withdraw), binding);
    return Object.fromEntries(Object.entries(times).map(([work, time]) => [`Window: ${work}`, time]));
  },

  async jobs({ call, time, share, pause, anyOf }, inputs, folder) {
    const { document, performance, __TAURI_INTERNALS__: shell } = globalThis;
    const { fleet, list, crew_sheet, site, pouch, sale, lot, owner, plates } = inputs;
    const file = (name) => ({ path: `${folder}/${name}`, replace: true });
    const take = (name, fitted) => {
      const choices = { sheet: null, meanings: {}, fixes: [], set: {}, fitted };
      return call('ImportFleet', { paths: [`${folder}/${name}`], choices, name: fleet, skip_problems: false });
    };
    const report = (rows) => call('SaveReport', { from: '2000-01-01', to: '2099-01-01', rows, file: file('all.xlsx') });
    const times = { silence: 0 };
    const searches = [];

    /** A search runs beside it, unless the job closes the station. */
    async function run(name, job, { searching = true } = {}) {
      let [isRunning, seenAt] = [true, performance.now()];
      const work = time(job).finally(() => (isRunning = false));
      for (; isRunning; await pause(50)) {
        if (searching) searches.push(await time(() => call('Search', { text: anyOf(plates).slice(0, 3) })));
        if (document.querySelector('.job')) seenAt = performance.now();
        times.silence = Math.max(times.silence, performance.now() - seenAt);
      }
      times[`Window: ${name}`] = await work;
    }

    await run('import a fleet', () => take(list, false));
    await run("import a crew's sheet", () => take(crew_sheet, true));
    await run('closing list, as PDF', () => call('SaveClosingList', { fleet, file: file('closing.pdf') }));
    await run('closing list, as xlsx', () => call('SaveClosingList', { fleet, file: file('closing.xlsx') }));
    const { id } = await call('ReceiveLot', { sale });
    while ((await call('GetRequest', { id })).state !== 'done') await pause(50);
    await run('check a lot', () => call('CheckLotTags', { sale, tids: lot }));

    const { open } = await call('GetStatus');
    await run('take a pouch in', () => call('ReceivePouch', { path: `${folder}/${pouch}` }));
    while ((await call('GetStatus')).open > open) await pause(200);
    const answer = { to: site, file: file('answer.malote'), tags: { count: 0, tids: [] } };
    await run('answer the pouch', () => call('SendPouch', answer));

    await run('report of every request', () => report('requests'));
    await run('report of every installation', () => report('installations'));
    await run('audit', () => call('VerifyAudit'));
    let backup;
    await run('backup', async () => (backup = await call('BackUp')));
    await run('erase an owner', () => call('EraseOwner', { document: owner, reason: 'pedido' }));
    await run('restore', () => shell.invoke('restore', { backup, authority: { by: 'nobody' } }), { searching: false });
    return { ...times, search: share(searches, 0.95) };
  },

  async hub({ often, press, shows, has, says, leave }) {
    const list = async () => {
      press('Supervisão', 'nav button');
      await shows(says('de 10.000'));
    };
    const tab = (name, isShown) =>
      often(
        () => (press(name), shows(isShown)),
        () => leave().then(list),
      );
    return {
      'Open a review list of 10,000 items in the window, 95th percentile': await often(list, leave),
      'Open the list of 200 stations, 95th percentile': await tab('Postos', says('de 202')),
      'Open the charts of 200 stations, 95th percentile': await tab('Números', has('figure')),
    };
  },
};

try {
  await desk.driver.manage().setTimeouts({ script: 1_800_000 });
  const script = `const done = arguments[2];
    ({ ${PARTS[part]} }).${part}((${tools})(), arguments[0], arguments[1]).then(done, (thrown) => done(JSON.stringify(thrown) + thrown))`;
  const times = await desk.driver.executeAsyncScript(
    script,
    ['queries', 'jobs'].includes(part) ? JSON.parse(read('inputs.json')) : null,
    folder,
  );
  if (typeof times === 'string') throw new Error(times);
  console.log(JSON.stringify(times));
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
