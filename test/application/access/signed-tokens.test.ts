import { expect, test } from 'vitest';
import { memoryStore } from '../../../src/adapters/memory/memory-store.js';
import { authenticate } from '../../../src/application/access/authenticate.js';
import { SignedTokens } from '../../../src/application/access/signed-tokens.js';
import { createJournals } from '../../../src/application/history/journals.js';
import { bootstrap } from '../../../src/application/installation/bootstrap.js';
import { loneNode } from '../../../src/application/node/lone-node.js';
import { Directory } from '../../../src/application/projections/directory.js';
import { Secret } from '../../../src/domain/secret.js';
import { keyRingOf } from '../../../src/infrastructure/keys/key-ring.js';
import { newRing } from '../../../src/infrastructure/keys/ring-contents.js';

const REMEMBERED = 50_000;
const issuer = 'https://id.example';

/** Authenticates tokens with a verifier that accepts those which begin with "good". */
async function setUp() {
  const now = () => 0;
  const [journals, issuers] = [
    createJournals({ eventStore: memoryStore().events, keys: keyRingOf(newRing()), now, node: loneNode() }),
    [{ issuer, tenants: ['default/default'] }],
  ];
  const directory = new Directory(journals, issuers);
  await bootstrap({ journals }, new Secret('personal'))();

  const signIn = { kind: 'user', issuer, subject: 'ada', name: 'ada', groups: [], issuedAt: 0 };
  const verify = async (token) =>
    token.reveal().startsWith('good')
      ? { type: 'IssuerToken', signIn, expiresAt: 1, trustedUntil: 1 }
      : { type: 'TokenSignatureInvalid' };
  const signedTokens = new SignedTokens({ authenticator: { verify }, issuers, directory, journals, now });
  return (token) =>
    authenticate({ directory, signedTokens, now }, `Bearer ${token}`, { org: 'default', tenant: 'default' }, 'trace');
}

test('only the first sight of a JWT is answered with a promise', async () => {
  const present = await setUp();
  expect(present('personal')).toMatchObject({ _tag: 'Right' });
  const first = present('good.a.a');
  expect(first).toBeInstanceOf(Promise);
  const { right: principal } = await first;
  expect(present('good.a.a').right).toBe(principal);
});

test('junk pushes no token out, and good tokens push out the one that was longest unused', async () => {
  const present = await setUp();
  await present('good.a.a');
  for (let index = 0; index < REMEMBERED; index++) await present(`junk.a.${index}`);
  expect(present('good.a.a')).toMatchObject({ _tag: 'Right' });
  for (let index = 0; index < REMEMBERED; index++) await present(`good.a.${index}`);
  expect(present('good.a.a')).toBeInstanceOf(Promise);
});
