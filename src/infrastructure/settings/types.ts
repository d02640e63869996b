import { readFileSync } from 'node:fs';
import { isLeft } from 'fp-ts/lib/Either.js';
import { hasUserInfo, parseHttpUrl } from '../../domain/network/address.js';
import { readAllowance, type Allowance } from '../../domain/network/guard.js';
import { Secret } from '../../domain/secret.js';

/** Reads a setting's text. It throws to say what is wrong, in words that follow the setting's name. */
export interface SettingType<A, Placeholder extends string = string> {
  /** For a size or a duration, it also decides the type that an embedder writes. */
  readonly placeholder: Placeholder;
  /** Its variable can then be read from a file, as a secret's can. */
  readonly mayHoldSecret?: true;
  readonly read: (text: string) => A;
}

export const text = (placeholder: string): SettingType<string> => ({ placeholder, read: (given) => given });

export const whole = (minimum: number, maximum = Number.MAX_SAFE_INTEGER): SettingType<number> => ({
  placeholder: 'number',
  read(given) {
    if (/^\d+$/.test(given) && Number(given) >= minimum && Number(given) <= maximum) return Number(given);
    throw new Error(
      `must be a whole number from ${minimum}${maximum < Number.MAX_SAFE_INTEGER ? ` to ${maximum}` : ' up'}`,
    );
  },
});

const quantity = <Name extends string>(
  placeholder: Name,
  units: Record<string, number>,
  minimum: number,
  example: string,
) => ({
  placeholder,
  read(given: string): number {
    const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([a-z]*)$/i.exec(given) ?? [];
    const value = Math.round(Number(amount) * (units[unit.toLowerCase()] ?? NaN));
    if (value >= minimum) return value;
    throw new Error(`must be a ${placeholder} such as ${example}`);
  },
});

const BYTES = {
  '': 1,
  b: 1,
  kb: 1e3,
  mb: 1e6,
  gb: 1e9,
  tb: 1e12,
  kib: 2 ** 10,
  mib: 2 ** 20,
  gib: 2 ** 30,
  tib: 2 ** 40,
};
export const size = (minimum = 1) => quantity('size', BYTES, minimum, '512KiB or 32MiB');

// A bare number is refused, since it could be seconds or milliseconds.
const MILLISECONDS = { ms: 1, s: 1e3, m: 60e3, h: 3600e3, d: 86400e3 };
export const duration = (minimum = 1) => quantity('duration', MILLISECONDS, minimum, '500ms, 10s, 5m or 30d');

/** Node's timers hold 24 days at most. */
export const timeout = (minimum = 1): SettingType<number, 'duration'> => ({
  placeholder: 'duration',
  read(given) {
    const milliseconds = duration(minimum).read(given);
    if (milliseconds > MILLISECONDS.d) throw new Error('must be a day at most');
    return milliseconds;
  },
});

export const choice = <const A extends string>(values: readonly A[]): SettingType<A> => ({
  placeholder: values.join('|'),
  read(given) {
    const value = values.find((each) => each === given.toLowerCase());
    if (value === undefined) throw new Error(`must be one of ${values.join(', ')}`);
    return value;
  },
});

export const pemFile: SettingType<string> = {
  placeholder: 'file',
  read(path) {
    const content = readFileSync(path, 'utf8');
    if (!content.includes('-----BEGIN ')) throw new Error('must name a file in PEM format');
    return content;
  },
};

function plainUrl(given: string): URL {
  const url = parseHttpUrl(given);
  if (url && !hasUserInfo(url) && url.search === '' && url.hash === '' && /^[\w./~-]*$/.test(url.pathname)) return url;
  throw new Error('must be an http or https URL with a plain path, and no user, query or fragment');
}

export const baseUrl: SettingType<string> = {
  placeholder: 'url',
  read: (given) => plainUrl(given).href.replace(/[/?#]+$/, ''),
};

const list = <A>(placeholder: string, read: (entry: string) => A): SettingType<A[]> => ({
  placeholder,
  read: (given) =>
    given
      .split(/[\s,]+/)
      .filter(Boolean)
      .map(read),
});

export const origins = list('origins', (entry) => plainUrl(entry).origin);

export const allowances = list('list', (entry): Allowance => {
  const allowance = readAllowance(entry);
  if (isLeft(allowance)) throw new Error(`is a comma list, in which ${allowance.left}`);
  return allowance.right;
});

export interface StoreUrl {
  readonly url: Secret;
  /** Without the user, password and query. */
  readonly shown: string;
  readonly hasPassword: boolean;
}

export const storeUrl = (...schemes: string[]): SettingType<StoreUrl> => ({
  placeholder: 'url',
  mayHoldSecret: true,
  read(given) {
    const scheme = schemes.find((each) => given.startsWith(`${each}://`));
    if (scheme === undefined) throw new Error(`must be a URL that begins with ${schemes.join(':// or ')}://`);
    // A password that is not escaped can hold any character, so everything up to the last @ goes.
    const rest = given.slice(scheme.length + 3).replace(/[?&]password=.*/is, '');
    return {
      url: new Secret(given),
      shown: `${scheme}://${rest.replace(/.*@/s, '').replace(/[?#].*/s, '')}`,
      hasPassword: /:.*@/s.test(rest) || /[?&]password=/i.test(given),
    };
  },
});
