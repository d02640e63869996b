import type { IssuerSettings } from '../../adapters/identity/oidc-issuer.js';
import { messageOf } from '../../application/effects.js';
import { isObject } from '../../domain/json/parse.js';
import { StartupError } from '../startup-error.js';
import type { Settings } from './settings.js';
import { ISSUER_SETTINGS } from './sign-in.js';

type Given = Pick<Settings, keyof typeof ISSUER_SETTINGS>;

/** `oidcClientId` is `clientId` in the file. */
const fieldOf = (name: string) => name.replace(/^oidc(.)/, (_, first: string) => first.toLowerCase());
const FIELDS = Object.keys(ISSUER_SETTINGS).map(fieldOf);

function readEntry(entry: unknown, where: string): Given {
  if (!isObject(entry) || Object.keys(entry).some((field) => !FIELDS.includes(field)))
    throw new StartupError(`${where} must be an object with no fields but ${FIELDS.join(', ')}`);
  const values = Object.entries(ISSUER_SETTINGS).map(([name, { read, fallback }]) => {
    const given = entry[fieldOf(name)] ?? fallback;
    if (given === undefined) return [name, undefined];
    const words = [given].flat();
    try {
      if (!words.every((word) => typeof word === 'string')) throw new Error('must be text, or a list of it');
      // With the default in its place, an empty list of tenants would open one that was not meant.
      if (words.join('').trim() === '') throw new Error('must be given a value, or left out');
      return [name, read(words.join(' ').trim())];
    } catch (error) {
      throw new StartupError(`${where}: ${fieldOf(name)} ${messageOf(error)}`);
    }
  });
  return Object.fromEntries(values) as Given;
}

function issuerOf(given: Given, incomplete: string): IssuerSettings {
  const { oidcIssuer: issuer, oidcAudience: audience } = given;
  // Without an audience, a token for any other service of the company would open the gateway.
  if (issuer === undefined || audience === undefined) throw new StartupError(incomplete);
  return {
    issuer,
    audience,
    clientId: given.oidcClientId,
    scope: given.oidcScope,
    resource: given.oidcResource,
    tenants: given.oidcTenants,
    algorithms: given.oidcAlgorithms,
    subjectClaim: given.oidcSubjectClaim,
    groupsClaim: given.oidcGroupsClaim,
  };
}

/** The issuer of the flags, if there is one, and then those of the file. */
export function readIssuers(settings: Settings): IssuerSettings[] {
  const { oidcIssuer, oidcAudience, oidcClientId, oidcIssuersFile: file = [] } = settings;
  if (!Array.isArray(file)) throw new StartupError('--oidc-issuers-file must hold a list');

  const issuers = file.map((entry, index) => {
    const where = `--oidc-issuers-file: entry ${index + 1}`;
    return issuerOf(readEntry(entry, where), `${where} needs an issuer and an audience`);
  });
  if (oidcIssuer ?? oidcAudience ?? oidcClientId)
    issuers.unshift(issuerOf(settings, 'Sign-in needs both --oidc-issuer and --oidc-audience'));
  if (new Set(issuers.map(({ issuer }) => issuer)).size < issuers.length)
    throw new StartupError('--oidc-issuers-file names an issuer again. Give each once, with all of its tenants');
  return issuers;
}
