import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { FluentResource } from '@fluent/bundle';

const read = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => /\.(ftl|svelte|ts|rs)$/.test(name))
    .map((name) => fs.readFileSync(`${folder}/${name}`, 'utf8'))
    .join('\n');

/** Each message's id, with its attributes and the variables that it uses. */
function outline(language) {
  const source = read(`locales/${language}`);
  const messages = new FluentResource(source).body;
  assert.equal(messages.length, source.match(/^[a-z]\S* =/gm).length, `a message in ${language} does not parse`);
  const variables = (message) => [...new Set(JSON.stringify(message).match(/"var","name":"\w+"/g))].sort();
  const entries = messages.map((message) => [message.id, [Object.keys(message.attributes), variables(message)]]);
  assert.equal(new Map(entries).size, entries.length, `an id is repeated in ${language}`);
  return Object.fromEntries(entries);
}

test('both languages have the same messages, with the same variables', () => {
  assert.deepEqual(outline('en'), outline('pt-BR'));
});

test('every message that the code names exists', () => {
  const named = (read('ui/src') + read('crates')).matchAll(/(?:\bt|\bhint|texts\.get|texts\.with)\(['"]([\w-]+)['"]/g);
  const known = outline('pt-BR');
  assert.deepEqual(
    [...named].map(([, id]) => id).filter((id) => !(id in known)),
    [],
  );
});

test('every variant that is shown has its words', () => {
  const types = fs.readFileSync('ui/src/types.ts', 'utf8');
  const families = {
    RequestState: 'state',
    Wait: 'wait',
    TagState: 'tag',
    Standing: 'standing',
    TrayState: 'tray',
    Action: 'action',
    Field: 'field',
    DoctorStep: 'step',
    Operation: 'operation',
    Concern: 'concern',
    LotState: 'lot',
    Alert: 'alert',
    JobStage: 'job',
    ProgrammerKind: 'programmer',
    InstallationState: 'installation',
  };
  const known = outline('pt-BR');
  for (const [type, family] of Object.entries(families)) {
    const variants = [...types.match(new RegExp(`type ${type} = (.*)`))[1].matchAll(/"(\w+)"/g)];
    assert.deepEqual(
      variants.map(([, variant]) => `${family}-${variant}`).filter((id) => !(id in known)),
      [],
    );
  }
});
