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

  async scale({ often, call, control, press, shows, has, leave, time, share, pause }, lot, folder) {
    const visit = (screen) => () => leave().then(() => (press(screen, 'nav button'), pause(150)));
    const firstRow = () => has('tbody tr')()?.textContent;
    /** From a click until fifty other rows are there. */
    const change = (words) => (before) => (
      press(words),
      shows(() => has('tbody tr:nth-child(50)')() && firstRow() !== before)
    );
    const letters = () =>
      Math.random()
        .toString(36)
        .replaceAll(/[^a-y]/g, '')
        .padEnd(3, 'a')
        .slice(0, 3);
    const binding = async () => {
      const id = `E2${Date.now().toString(16).padStart(14, '0')}`;
      const form = {
        ...(await control('look')).truck,
        placa: `I${letters().slice(1)}${1000 + Math.floor(Math.random() * 9000)}`,
      };
      return {
        tag: { from: 'keyboard', tag: { id, again: id }, vouched: true },
        confirmed: { form, accepted: [], undoable: true },
      };
    };
    const withdraw = ({ id }) => call('Decide', { id, decision: { action: 'withdraw', glued: false } });
    const times = {
      'Window: open the charts': await often(() => (press('Números'), shows(has('figure'))), visit('Supervisão')),
      'Window: search': await often((text) => call('Search', { text }), letters),
      'Window: bind, then undo': await often((order) => call('BindTag', order).then(withdraw), binding),
      'Window: save a receipt': await often(() =>
        call('SaveReceipt', { id: 9, paper: 'a4', file: { path: `${folder}/receipt.pdf`, replace: true } }),
      ),
    };

    for (const [screen, tab] of Object.entries({ Fila: 'Todos', Estoque: 'Vinculada', Veículos: 'Com tag' })) {
      times[`Window: open ${screen} › ${tab}`] = await often(change(tab), () => visit(screen)().then(firstRow));
      times[`Window: turn a page of ${screen}`] = await often(change('Próxima'), () => pause(100).then(firstRow));
    }

    const sweeps = {
      audit: () => call('VerifyAudit'),
      backup: () => call('BackUp'),
      report: () =>
        call('SaveReport', {
          from: '2000-01-01',
          to: '2099-01-01',
          rows: 'requests',
          station: null,
          file: { path: `${folder}/all.xlsx`, replace: true },
        }),
      async lot() {
        const { id } = await call('ReceiveLot', lot);
        while ((await call('GetRequest', { id })).state !== 'done') await pause(10);
        await call('CheckLotTags', lot);
        await call('GetLot', { sale: lot.sale, limit: 50 });
      },
    };
    const meanwhile = [];
    for (const [name, sweep] of Object.entries(sweeps)) {
      let running = true;
      const job = time(sweep).finally(() => (running = false));
      while (running) meanwhile.push(await pause(20).then(() => time(() => call('Search', { text: letters() }))));
      times[`all: Window: ${name}`] = await job;
    }
    return { ...times, 'Window: search during those long jobs': share(meanwhile, 0.95) };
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
  await desk.driver.manage().setTimeouts({ script: 600_000 });
  const script = `const done = arguments[2];
    ({ ${PARTS[part]} }).${part}((${tools})(), arguments[0], arguments[1]).then(done, (thrown) => done(JSON.stringify(thrown) + thrown))`;
  const times = await desk.driver.executeAsyncScript(
    script,
    part === 'scale' ? JSON.parse(read('lot.json')) : null,
    folder,
  );
  if (typeof times === 'string') throw new Error(times);
  console.log(JSON.stringify(times));
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
