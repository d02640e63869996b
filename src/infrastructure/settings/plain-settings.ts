import { isObject } from '../../domain/json/parse.js';
import { StartupError } from '../startup-error.js';
import type { SecretName, Typed } from './settings.js';
import { SECRETS, SETTING_NAMES, type SettingName, type SETTINGS } from './table.js';

export type Duration = `${number}${'ms' | 's' | 'm' | 'h' | 'd'}`;
/** A number is of bytes. */
export type Size = number | `${number}${'kB' | 'MB' | 'GB' | 'TB' | 'KiB' | 'MiB' | 'GiB' | 'TiB'}`;

type Written<Read> = Read extends number | string
  ? Read
  : Read extends readonly unknown[]
    ? readonly string[] | string
    : Read extends ReadonlyMap<string, unknown>
      ? Readonly<Record<string, string>> | string
      : string;

type Plain<Kind extends (typeof SETTINGS)[SettingName]> = Kind['placeholder'] extends 'duration'
  ? Duration
  : Kind['placeholder'] extends 'size'
    ? Size
    : Written<Exclude<ReturnType<Kind['read']>, undefined>>;

/** The flags in camel case, and the secrets: `dataDir` is `--data-dir`, and `masterKey` is `GATEHOUSE_MASTER_KEY`. */
export type GatewaySettings = { readonly [Name in SettingName]?: Plain<(typeof SETTINGS)[Name]> | undefined } & {
  readonly [Name in Exclude<SecretName, 'newMasterKey'>]?: string | undefined;
};

const NAMES: readonly string[] = [...SETTING_NAMES, ...SECRETS.filter((name) => name !== 'newMasterKey')];
const isText = (value: unknown): value is string => typeof value === 'string';

/** As it would be written after its flag. */
function textOf(name: string, value: unknown): string {
  if (isText(value)) return value.trim();
  if (typeof value === 'number') return String(value);
  if (Array.isArray(value) && value.every(isText)) return value.join(',');
  if (isObject(value) && Object.getPrototypeOf(value) === Object.prototype && Object.values(value).every(isText)) {
    return textOf(
      name,
      Object.entries(value).map((pair) => pair.join('=')),
    );
  }
  throw new StartupError(`settings.${name} must be text, a number, or a list or plain object of texts`);
}

function unknownSetting(name: string): StartupError {
  const spelling = (each: string) => each.replace(/^GATEHOUSE_|[-_]/g, '').toLowerCase();
  const meant = NAMES.find((each) => spelling(each) === spelling(name));
  return new StartupError(`There is no setting named ${name}${meant === undefined ? '' : `. Write ${meant}`}`);
}

/** Blank text counts as unset, as it does for a flag. An empty list does not: a default in its place was not meant. */
export function typedSettings(given: unknown = {}): Typed {
  if (!isObject(given)) throw new StartupError('The settings must be an object');
  const texts = Object.entries(given).flatMap(([name, value]): [string, string][] => {
    if (!NAMES.includes(name)) throw unknownSetting(name);
    return value === undefined || (isText(value) && value.trim() === '') ? [] : [[name, textOf(name, value)]];
  });
  return Object.fromEntries(texts);
}
