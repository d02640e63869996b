import { validateHeaderName, validateHeaderValue } from 'node:http';
import { messageOf } from '../../application/effects.js';
import { unlessBlank, type Environment } from '../../application/environment.js';
import { hasUserInfo, parseHttpUrl } from '../../domain/network/address.js';
import { Secret } from '../../domain/secret.js';
import { StartupError } from '../startup-error.js';
import * as type from './types.js';

/** `key=value,key=value`, with the values percent-encoded. An error quotes nothing, since the values may be secrets. */
function pairs(given: string): [string, string][] {
  return given
    .split(',')
    .filter((entry) => entry.trim() !== '')
    .map((entry, index) => {
      const at = entry.indexOf('=');
      const key = entry.slice(0, Math.max(at, 0)).trim();
      if (key === '') throw new Error(`must be a comma list of key=value, which entry ${index + 1} is not`);
      try {
        return [key, decodeURIComponent(entry.slice(at + 1).trim())];
      } catch {
        throw new Error(`has a stray % in entry ${index + 1}: write it as %25`);
      }
    });
}

const headers = (given: string): [string, Secret][] =>
  pairs(given).map(([name, value], index) => {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new Error(`has a character that no header can hold in entry ${index + 1}`);
    }
    return [name.toLowerCase(), new Secret(value)];
  });

function url(given: string): URL {
  const parsed = parseHttpUrl(given);
  if (parsed && !hasUserInfo(parsed)) return parsed;
  throw new Error(
    'must be an http or https URL with no user or password; OTEL_EXPORTER_OTLP_HEADERS takes credentials',
  );
}

function beneath(given: string): URL {
  const base = url(given);
  base.pathname = base.pathname.replace(/\/*$/, '/v1/traces');
  return base;
}

function ratio(given: string): number {
  if (Number(given) >= 0 && Number(given) <= 1) return Number(given);
  throw new Error('must be a number from 0 to 1');
}

const SAMPLERS = ['always_on', 'always_off', 'traceidratio'].flatMap((name) => [name, `parentbased_${name}`]);

/** OpenTelemetry's own variables. Undefined unless they name an endpoint: nothing is sent anywhere by default. */
export function readOtlp(environment: Environment) {
  function read<A>(name: string, parse: (given: string) => A): A | undefined {
    const given = unlessBlank(environment[`OTEL_${name}`]);
    try {
      return given === undefined ? undefined : parse(given);
    } catch (error) {
      throw new StartupError(`OTEL_${name}: ${messageOf(error)}`);
    }
  }
  const option = <A>(name: string, parse: (given: string) => A) =>
    read(`EXPORTER_OTLP_TRACES_${name}`, parse) ?? read(`EXPORTER_OTLP_${name}`, parse);

  if (read('SDK_DISABLED', (given) => given.toLowerCase() === 'true')) return undefined;
  if (read('TRACES_EXPORTER', (given) => !/\botlp\b/i.test(given))) return undefined;
  const endpoint = read('EXPORTER_OTLP_TRACES_ENDPOINT', url) ?? read('EXPORTER_OTLP_ENDPOINT', beneath);
  if (!endpoint) return undefined;

  const sampler = read('TRACES_SAMPLER', type.choice(SAMPLERS).read) ?? 'parentbased_always_on';
  const resource = { 'service.name': 'gatehouse', ...Object.fromEntries(read('RESOURCE_ATTRIBUTES', pairs) ?? []) };
  return {
    /** Its query may hold a key. */
    url: new Secret(endpoint.href),
    headers: option('HEADERS', headers) ?? [],
    protocol: option('PROTOCOL', type.choice(['http/protobuf', 'http/json']).read) ?? 'http/protobuf',
    compression: option('COMPRESSION', type.choice(['none', 'gzip']).read) ?? 'none',
    timeoutMs: option('TIMEOUT', type.whole(1, 600_000).read) ?? 10_000,
    maxQueueSize: read('BSP_MAX_QUEUE_SIZE', type.whole(1, 1_000_000).read) ?? 8192,
    resource: { ...resource, 'service.name': read('SERVICE_NAME', String) ?? resource['service.name'] },
    followsCaller: sampler.startsWith('parentbased_'),
    share: sampler.endsWith('ratio') ? (read('TRACES_SAMPLER_ARG', ratio) ?? 1) : Number(sampler.endsWith('_on')),
  };
}
