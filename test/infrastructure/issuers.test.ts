import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readIssuers } from '../../src/infrastructure/settings/issuers.js';
import { readSettings } from '../../src/infrastructure/settings/settings.js';
import { scratchFile } from '../support/scratch-file.js';

const [issuer, audience] = ['https://id.example/realm/', 'gatehouse'];
const FLAGS = { oidcIssuer: issuer, oidcAudience: audience };

function read(flags, file?) {
  const oidcIssuersFile = file && scratchFile('issuers.json');
  if (file) writeFileSync(oidcIssuersFile, typeof file === 'string' ? file : JSON.stringify(file));
  return readIssuers(readSettings({ ...flags, oidcIssuersFile }));
}

test('two flags or two fields make an issuer, kept exactly as written, for the first tenant alone', () => {
  expect(read({})).toEqual([]);
  expect(read(FLAGS)).toMatchObject([{ issuer, tenants: ['default/default'], algorithms: ['RS256'] }]);
  expect(read({}, [{ issuer, audience }])).toEqual(read(FLAGS));
});

test("the flags' issuer lends nothing to those of the file", () => {
  const [, second] = read({ ...FLAGS, oidcTenants: 'acme/prod' }, [{ issuer: 'https://other.example', audience }]);
  expect(second.tenants).toEqual(['default/default']);
});

test.each([
  ['both --oidc-issuer and --oidc-audience', { oidcIssuer: issuer }],
  ['both --oidc-issuer and --oidc-audience', { oidcClientId: 'cli' }],
  ['--oidc-issuer: must be an https URL', { ...FLAGS, oidcIssuer: 'http://id.example' }],
  ['--oidc-algorithms: must be', { ...FLAGS, oidcAlgorithms: 'RS256,HS256' }],
  ['--oidc-algorithms: must be', { ...FLAGS, oidcAlgorithms: 'none' }],
  ['organization/tenant', { ...FLAGS, oidcTenants: 'default' }],
  ['a file of JSON', {}, 'issuer: x'],
  ['must hold a list', {}, { issuer, audience }],
  ['entry 1 needs an issuer and an audience', {}, [{ issuer }]],
  ['no fields but issuer, audience', {}, [{ issuer, audience, tenant: 'acme/prod' }]],
  ['entry 1: audience must be text', {}, [{ issuer, audience: 7 }]],
  ['entry 1: tenants must be', {}, [{ issuer, audience, tenants: [] }]],
  ['names an issuer again', FLAGS, [{ issuer, audience }]],
])('refuses to start, saying "%s"', (message, flags, file?) => {
  expect(() => read(flags, file)).toThrow(message);
});
