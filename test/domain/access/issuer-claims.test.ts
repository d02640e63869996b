import { expect, test } from 'vitest';
import { readSignIn } from '../../../src/domain/access/issuer-claims.js';
import { isSafeEndpoint } from '../../../src/domain/access/issuer-url.js';

const RULES = { issuer: 'https://id.example', subjectClaim: 'sub', groupsClaim: 'groups', clientId: 'cli' };

function read(claims, { typ = 'JWT', ...rules } = {}) {
  const outcome = readSignIn(typ, { sub: 's', aud: 'gatehouse', iat: 1, ...claims }, { ...RULES, ...rules });
  return outcome.right ?? outcome.left;
}

test.each([
  ['user', 'Entra ID', { oid: 'o', azp: 'cli', scp: 'access', preferred_username: 'ada' }],
  ['user', 'Entra ID, with idtyp', { oid: 's', idtyp: 'user' }],
  ['user', 'Keycloak', { azp: 'cli', typ: 'Bearer', preferred_username: 'service-account-of-my-own' }],
  ['user', 'an issuer that let them choose a subject', { client_id: 's', auth_time: 1 }],
  ['application', 'Entra ID', { oid: 's', azp: 'c' }],
  ['application', 'Entra ID, with idtyp', { idtyp: 'app' }],
  ['application', 'Keycloak', { client_id: 'c', preferred_username: 'service-account-c' }],
  ['application', 'RFC 9068', { client_id: 's' }],
  ['application', 'Okta', { cid: 's' }],
  ['application', 'Auth0', { gty: 'client-credentials' }],
  ['application', 'IdentityServer', { sub: undefined, client_id: 'c' }],
])('knows the %s of %s', (kind, _, claims) => {
  expect(read(claims).kind).toBe(kind);
});

test.each([
  [{ sub: undefined, azp: 'cli' }],
  [{ sub: undefined, client_id: 'cli', sid: 'session' }],
  [{ sub: '' }],
  [{ sub: 7 }],
  [{ sub: 'x'.repeat(256) }],
])('refuses a person with no usable subject: %j', (claims) => {
  expect(read(claims)).toMatchObject({ type: 'TokenClaimUnusable', claim: 'sub' });
});

test('does not fall back to sub for a person who lacks the subject claim', () => {
  expect(read({ azp: 'cli' }, { subjectClaim: 'oid' })).toMatchObject({ type: 'TokenClaimUnusable', claim: 'oid' });
});

test.each([
  [{ nonce: 'n' }],
  [{ at_hash: 'h' }],
  [{ typ: 'ID' }],
  [{ typ: 'Refresh' }],
  [{ token_use: 'id' }],
  [{ events: {} }],
  [{ aud: ['cli', 'gatehouse'] }],
  [{}, { typ: 'logout+jwt' }],
])('refuses what is no access token: %j', (claims, options?) => {
  expect(read(claims, options)).toEqual({ type: 'TokenIsNoAccessToken' });
});

test.each([
  [{ nonce: 'n', typ: 'Bearer' }],
  [{ nonce: 'n' }, { typ: 'application/at+JWT' }],
  [{ aud: 'cli', scp: 'access' }],
])('accepts what says that it is one: %j', (claims, options?) => {
  expect(read(claims, options).kind).toBe('user');
});

test.each([
  [{}, 'groups', []],
  [{ groups: 'one' }, 'groups', ['one']],
  [{ groups: ['a', 'a', ' a', 'line\nbreak', 'x'.repeat(201)] }, 'groups', ['a', ' a']],
  [{ realm_access: { roles: ['a'] } }, 'realm_access.roles', ['a']],
  [{ 'https://acme.example/groups': ['a'] }, 'https://acme.example/groups', ['a']],
  [{ roles: ['a'], hasgroups: true, _claim_names: { groups: 'src1' } }, 'roles', ['a']],
])('reads the groups of %j', (claims, groupsClaim, groups) => {
  expect(read(claims, { groupsClaim }).groups).toEqual(groups);
});

test.each([
  ['TokenOmitsGroups', { _claim_names: { groups: 'src1' } }],
  ['TokenOmitsGroups', { hasgroups: true }],
  ['TokenClaimUnusable', { groups: [1] }],
  ['TokenClaimUnusable', { groups: Array.from({ length: 257 }, (_, index) => `g${index}`) }],
])('refuses groups that it cannot know or keep, as %s', (type, claims) => {
  expect(read(claims).type).toBe(type);
});

test('shows the first name that is fit to print', () => {
  expect(read({ preferred_username: 'admin\u202e', email: 'ada@example.com' }).name).toBe('ada@example.com');
  expect(read({ sub: '\u001b[2J' }).name).toBe('user');
});

test.each([
  [true, 'https://keys.example/jwks', 'https://id.example'],
  [true, 'http://localhost:8080/jwks', 'http://127.0.0.1:8080'],
  [false, 'http://127.0.0.1/jwks', 'https://id.example'],
  [false, 'http://id.example/jwks', 'http://127.0.0.1'],
  [false, 'http://127.0.0.1.example/jwks', 'http://127.0.0.1'],
  [false, 'file:///jwks', 'https://id.example'],
])('it is %s that %s is safe for %s to name', (isSafe, endpoint, issuer) => {
  expect(isSafeEndpoint(endpoint, issuer)).toBe(isSafe);
});
