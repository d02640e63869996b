import { readFileSync } from 'node:fs';
import { isIssuerUrl } from '../../domain/access/issuer-url.js';
import { Slug } from '../../domain/names.js';
import { optional, setting } from './setting.js';
import * as type from './types.js';

/** Only those with a public key: with a shared one, whoever can verify a token can make one. */
const ALGORITHMS = /^([RPE]S(256|384|512)|EdDSA|Ed25519)$/;

const issuerUrl: type.SettingType<string> = {
  placeholder: 'url',
  read(given) {
    if (isIssuerUrl(given)) return given;
    throw new Error('must be an https URL with no user, query or fragment; http will do only on loopback');
  },
};

const listOf = (placeholder: string, isEntry: (entry: string) => boolean, expected: string) => ({
  placeholder,
  read(given: string): string[] {
    const entries = given.split(/[\s,]+/).filter(Boolean);
    if (entries.length > 0 && entries.every(isEntry)) return entries;
    throw new Error(`must be a comma list of ${expected}`);
  },
});

const isTenantPath = (entry: string) => entry.split('/').length === 2 && entry.split('/').every(Slug.is);

/** The settings of one issuer. With `oidc` before them they are flags, and without it the fields of a file. */
export const ISSUER_SETTINGS = {
  oidcIssuer: optional(issuerUrl, 'OpenID Connect issuer whose access tokens are accepted, exactly as they name it'),
  oidcAudience: optional(
    listOf('list', () => true, 'audiences'),
    'Audiences, of which its tokens must name one',
  ),
  oidcClientId: optional(type.text('id'), 'Public client that the console and "gatehouse login" sign in with'),
  oidcScope: setting(type.text('scopes'), 'openid profile offline_access', 'Scopes that a sign-in asks for'),
  oidcResource: optional(type.text('uri'), 'Resource indicator that a sign-in sends, if the issuer needs one'),
  oidcTenants: setting(
    listOf('list', isTenantPath, 'organization/tenant pairs'),
    'default/default',
    'Tenants that its tokens open',
  ),
  oidcAlgorithms: setting(
    listOf('list', (entry) => ALGORITHMS.test(entry), 'public-key algorithms such as RS256, PS256, ES256 and EdDSA'),
    'RS256',
    'Algorithms that its tokens may be signed with',
  ),
  oidcSubjectClaim: setting(type.text('claim'), 'sub', 'Claim that identifies someone for good'),
  oidcGroupsClaim: setting(type.text('claim'), 'groups', 'Claim that lists their groups; dots lead into an object'),
};

const jsonFile: type.SettingType<unknown> = {
  placeholder: 'file',
  read(path) {
    const text = readFileSync(path, 'utf8').trim();
    try {
      return JSON.parse(text) as unknown;
    } catch {
      throw new Error('must name a file of JSON');
    }
  },
};

export const SIGN_IN_SETTINGS = {
  accessTokenLifetime: setting(type.timeout(1000), '1h', "How long an application's token lasts"),
  ...ISSUER_SETTINGS,
  oidcIssuersFile: optional(jsonFile, 'JSON list of further issuers, each with the settings above'),
  oidcKeyRefresh: setting(type.timeout(), '5m', "How long an issuer's keys are trusted before they are fetched again"),
};
