import { variable, type Environment } from '../../application/environment.js';
import { Secret } from '../../domain/secret.js';
import { CommandError } from './command-error.js';
import { readText } from './read-text.js';

export interface TargetFlags {
  readonly org?: string;
  readonly tenant?: string;
  readonly folder?: string;
}

/** Where a command goes, and as whom. */
export interface Target {
  /** Without a slash at its end. */
  readonly url: string;
  readonly token: Secret;
  readonly org: string;
  readonly tenant: string;
  /** A name or a key. */
  readonly folder: string;
}

export const DEFAULT_URL = 'http://127.0.0.1:8700';

function readUrl(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname)
    return url.href.replace(/\/+$/, '');
  throw new CommandError(`GATEHOUSE_URL must be an http or https URL with no user or query, such as ${DEFAULT_URL}.`);
}

async function readToken(environment: Environment): Promise<Secret> {
  const [value, file] = [variable(environment, 'GATEHOUSE_TOKEN'), variable(environment, 'GATEHOUSE_TOKEN_FILE')];
  if (value && file) throw new CommandError('Set GATEHOUSE_TOKEN or GATEHOUSE_TOKEN_FILE, not both.');
  const token = file ? (await readText(file, 'GATEHOUSE_TOKEN_FILE')).trim() : value;
  if (token === undefined) {
    throw new CommandError(
      'There is no token. Set GATEHOUSE_TOKEN to the one that "gatehouse serve" printed at its first start, ' +
        'or to one from your administrator.',
    );
  }
  if (/^\P{Cc}+$/u.test(token)) return new Secret(token);
  throw new CommandError(`GATEHOUSE_TOKEN${file ? '_FILE' : ''} must hold a token and nothing else, on one line.`);
}

export const readTarget = async (flags: TargetFlags, environment: Environment): Promise<Target> => ({
  url: readUrl(variable(environment, 'GATEHOUSE_URL') ?? DEFAULT_URL),
  token: await readToken(environment),
  org: flags.org ?? variable(environment, 'GATEHOUSE_ORG') ?? 'default',
  tenant: flags.tenant ?? variable(environment, 'GATEHOUSE_TENANT') ?? 'default',
  folder: flags.folder ?? variable(environment, 'GATEHOUSE_FOLDER') ?? 'Shared',
});
