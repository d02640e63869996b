import { variable, type Environment } from '../../application/environment.js';
import { Secret } from '../../domain/secret.js';
import { CommandError } from './command-error.js';
import { freshTokens } from './login/fresh-token.js';
import { SavedLogin, type Login } from './login/saved-login.js';
import { readText } from './read-text.js';

export interface TargetFlags {
  readonly org?: string;
  readonly tenant?: string;
  readonly folder?: string;
}

/** Where a command goes. */
export interface Place {
  /** Without a slash at its end. */
  readonly url: string;
  readonly org: string;
  readonly tenant: string;
  /** A name or a key. */
  readonly folder: string;
}

/** Where a command goes, and as whom. */
export interface Target extends Place {
  readonly token: Secret;
  /** For a saved login, whose token may have expired before the command or may do so during it. */
  readonly freshToken?: () => Promise<Secret>;
}

export const DEFAULT_URL = 'http://127.0.0.1:8700';

function readUrl(environment: Environment): string {
  const url = URL.parse(variable(environment, 'GATEHOUSE_URL') ?? DEFAULT_URL);
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname)
    return url.href.replace(/\/+$/, '');
  throw new CommandError(`GATEHOUSE_URL must be an http or https URL with no user or query, such as ${DEFAULT_URL}.`);
}

export function oneToken(text: string, source: string): Secret {
  if (/^\P{Cc}+$/u.test(text.trim())) return new Secret(text.trim());
  throw new CommandError(`${source} must hold a token and nothing else, on one line.`);
}

async function readToken(environment: Environment): Promise<Secret | undefined> {
  const [value, file] = [variable(environment, 'GATEHOUSE_TOKEN'), variable(environment, 'GATEHOUSE_TOKEN_FILE')];
  if (value && file) throw new CommandError('Set GATEHOUSE_TOKEN or GATEHOUSE_TOKEN_FILE, not both.');
  if (file) return oneToken(await readText(file, 'GATEHOUSE_TOKEN_FILE'), 'GATEHOUSE_TOKEN_FILE');
  return value === undefined ? undefined : oneToken(value, 'GATEHOUSE_TOKEN');
}

export const readPlace = (flags: TargetFlags, environment: Environment, login?: Login): Place => ({
  url: readUrl(environment),
  org: flags.org ?? variable(environment, 'GATEHOUSE_ORG') ?? login?.org ?? 'default',
  tenant: flags.tenant ?? variable(environment, 'GATEHOUSE_TENANT') ?? login?.tenant ?? 'default',
  folder: flags.folder ?? variable(environment, 'GATEHOUSE_FOLDER') ?? 'Shared',
});

/** A token in the environment wins over a saved login. */
export async function readTarget(flags: TargetFlags, environment: Environment): Promise<Target> {
  const place = readPlace(flags, environment);
  const token = await readToken(environment);
  if (token) return { ...place, token };

  const saved = new SavedLogin(place.url, environment);
  const login = await saved.read();
  if (!login) {
    throw new CommandError(
      `There is no token for ${place.url}. Run "gatehouse login", or set GATEHOUSE_TOKEN to the one that ` +
        '"gatehouse serve" printed at its first start, or to one from your administrator.',
    );
  }
  const freshToken = freshTokens(saved, login);
  return { ...readPlace(flags, environment, login), token: await freshToken(), freshToken };
}
