import { readFileSync } from 'node:fs';
import { messageOf } from '../../application/effects.js';
import { unlessBlank, type Environment } from '../../application/environment.js';
import type { Limits } from '../../domain/limits.js';
import { Secret } from '../../domain/secret.js';
import { readOtlp } from './otlp.js';
import { flagOf, SECRETS, SETTING_NAMES, SETTINGS, variableOf, type SettingName } from './table.js';
import { StartupError } from '../startup-error.js';

export type Flags = Readonly<Partial<Record<SettingName, string>>>;

export type SecretName = (typeof SECRETS)[number];
/** An embedder's settings, each as it would be written after its flag. */
export type Typed = Readonly<Partial<Record<SettingName | SecretName, string>>>;

export type Settings = { readonly [Name in SettingName]: ReturnType<(typeof SETTINGS)[Name]['read']> } & {
  readonly [Name in SecretName]: Secret | undefined;
} & { readonly otlp: ReturnType<typeof readOtlp> };

const MIN_TOKEN_LENGTH = 32;

function readAs(source: string, name: SettingName, given: string | undefined): unknown {
  try {
    return given === undefined ? undefined : SETTINGS[name].read(given);
  } catch (error) {
    throw new StartupError(`${source}: ${messageOf(error)}`);
  }
}

function readSetting(name: SettingName, flags: Flags, environment: Environment, typed: Typed): unknown {
  if (typed[name] !== undefined) return readAs(`settings.${name}`, name, typed[name]);
  const { fallback, mayHoldSecret } = SETTINGS[name];
  let variable = mayHoldSecret ? readSecret(name, environment)?.reveal() : unlessBlank(environment[variableOf(name)]);
  // Kubernetes sets this for a Service named gatehouse.
  if (name === 'port' && variable?.startsWith('tcp://')) variable = undefined;
  const source = flags[name] === undefined ? variableOf(name) : flagOf(name);
  return readAs(source, name, unlessBlank(flags[name] ?? variable) ?? fallback);
}

/** Secrets are never flags, which any user of the machine can read. */
export function readSecret(name: string, environment: Environment): Secret | undefined {
  const variable = variableOf(name);
  const [value, file] = [unlessBlank(environment[variable]), unlessBlank(environment[`${variable}_FILE`])];
  if (file === undefined) return value === undefined ? undefined : new Secret(value);
  if (value !== undefined) throw new StartupError(`Set ${variable} or ${variable}_FILE, not both`);
  try {
    return new Secret(readFileSync(file, 'utf8').trim());
  } catch (error) {
    throw new StartupError(`${variable}_FILE: ${messageOf(error)}`);
  }
}

export const isWildcard = (host: string): boolean => /^(0\.0\.0\.0|[0:]+)$/.test(host);

function conflictIn(settings: Settings) {
  const { host, publicUrl, tlsCert, tlsKey, maxHeldBytes, maxRequestBytes } = settings;
  if (isWildcard(host) && publicUrl === undefined) {
    return `--host ${host} listens on every address, so --public-url must say which one callers use`;
  }
  if ((tlsCert === undefined) !== (tlsKey === undefined)) return '--tls-cert and --tls-key go together';
  for (const name of ['adminToken', 'metricsToken'] as const) {
    const token = settings[name]?.reveal();
    if (token !== undefined && (token.length < MIN_TOKEN_LENGTH || /\p{Cc}/u.test(token))) {
      return `${variableOf(name)} must be ${MIN_TOKEN_LENGTH} characters or more, on one line`;
    }
  }
  return maxRequestBytes > maxHeldBytes / 4
    ? '--max-held-bytes must be at least four times --max-request-bytes'
    : undefined;
}

/** A flag, or an embedder's setting, wins over its variable, and that over the default. */
export function readSettings(flags: Flags = {}, environment: Environment = {}, typed: Typed = {}): Settings {
  const secret = (name: SecretName) =>
    typed[name] === undefined ? readSecret(name, environment) : new Secret(typed[name]);
  const settings = {
    ...Object.fromEntries(SETTING_NAMES.map((name) => [name, readSetting(name, flags, environment, typed)])),
    ...Object.fromEntries(SECRETS.map((name) => [name, secret(name)])),
    otlp: readOtlp(environment),
  } as Settings;
  const conflict = conflictIn(settings);
  if (conflict !== undefined) throw new StartupError(conflict);
  return settings;
}

export const limitsOf = (settings: Settings): Limits => ({
  maxRequestBytes: settings.maxRequestBytes,
  requestTimeoutMs: settings.requestTimeout,
  maxJsonDepth: settings.maxJsonDepth,
  maxJsonValues: settings.maxJsonValues,
  maxIdBytes: settings.maxIdBytes,
  maxCardBytes: settings.maxCardBytes,
  maxHeaders: settings.maxHeaders,
  maxHeaderBytes: settings.maxHeaderBytes,
  maxHeldBytes: settings.maxHeldBytes,
  maxOpenCalls: settings.maxOpenCalls,
  maxOpenCallsPerIdentity: settings.maxOpenCallsPerIdentity,
  timeouts: {
    connectMs: settings.connectTimeout,
    firstByteMs: settings.firstByteTimeout,
    idleMs: settings.idleTimeout,
  },
});
