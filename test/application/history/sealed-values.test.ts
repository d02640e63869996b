import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { sha256 } from '../../../src/application/effects.js';
import { SealedValues } from '../../../src/application/history/sealed-values.js';
import { Secret } from '../../../src/domain/secret.js';
import { keyRingOf } from '../../../src/infrastructure/keys/key-ring.js';
import { newRing } from '../../../src/infrastructure/keys/ring-contents.js';

const keys = keyRingOf(newRing());
const holding = (value, ring = keys) => new SealedValues({ read: async () => (value ? [value] : []) }, ring);
const seal = (text) => holding(undefined).seal('owner', new Secret(text));

test('a value opens to what was sealed, which shows as a mask however it is printed', async () => {
  const { reference, value } = seal('hunter2');
  const { right: secret } = await holding(value).open(reference)();
  expect(secret.reveal()).toBe('hunter2');
  expect([Buffer.from(value.bytes), secret, JSON.stringify({ secret }), inspect(secret)].join()).not.toContain(
    'hunter2',
  );
});

test('a value does not open if it is missing, swapped, altered or given to another owner', async () => {
  const { reference, value } = seal('hunter2');
  const bytes = value.bytes.map((byte, at) => (at === 18 ? byte ^ 1 : byte));
  const attempts = [
    holding(undefined).open(reference),
    holding(seal('another').value).open(reference),
    holding({ ...value, bytes }).open({ ...reference, hash: sha256(bytes) }),
    holding({ ...value, owner: 'thief' }).open(reference),
  ];
  for (const attempt of attempts) expect((await attempt()).left?.type).toBe('HistoryDamaged');
});

test('after the keys are lost a secret says so, and a value in the clear still opens', async () => {
  const [secret, card] = [seal('hunter2'), holding(undefined).inTheClear('owner', '{"name":"é"}')];
  const open = ({ reference, value }) => holding(value, keyRingOf(newRing())).open(reference)();
  expect((await open(secret)).left).toEqual({ type: 'SecretLost' });
  expect((await open(card)).right.reveal()).toBe('{"name":"é"}');
});
