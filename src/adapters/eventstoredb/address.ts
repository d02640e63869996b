import { readFileSync } from 'node:fs';
import type {
  ChannelCredentialOptions,
  Credentials,
  DNSClusterOptions,
  EndPoint,
  GossipClusterOptions,
  SingleNodeOptions,
} from '@eventstore/db-client';

export interface Address {
  readonly nodes: DNSClusterOptions | GossipClusterOptions | SingleNodeOptions;
  readonly channel: ChannelCredentialOptions;
  readonly credentials: Credentials | undefined;
}

const FORM = /^esdb(\+discover)?:\/\/(?:([^:@/?]+):([^@/?]+)@)?([^@/?]+)\/?(?:\?([^@]*))?$/;
const NUMBERS = ['keepAliveInterval', 'keepAliveTimeout', 'maxDiscoverAttempts', 'discoveryInterval', 'gossipTimeout'];
const FILES = { tlsCAFile: 'rootCertificate', userCertFile: 'userCertFile', userKeyFile: 'userKeyFile' };
/** These may be written, as in a URL copied from elsewhere, but only with the value that the adapter relies on. */
const FIXED = { nodePreference: 'leader', throwOnAppendFailure: 'true', tlsVerifyCert: 'true' };
const OPTIONS = ['tls', 'connectionName', ...Object.keys(FILES), ...NUMBERS, ...Object.keys(FIXED)];

function refuse(problem: string): never {
  throw new Error(`The EventStoreDB URL ${problem}`);
}

const malformed = (): never =>
  refuse('must look like esdb://user:password@host:2113, with any @, /, ? or % in the password percent-encoded');

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return malformed();
  }
}

function endPointOf(host: string): EndPoint {
  const [, address, port = '2113'] = /^([\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?$/i.exec(host) ?? [];
  return address === undefined || Number(port) > 65535 ? malformed() : { address, port: Number(port) };
}

function optionsIn(query: string): ReadonlyMap<string, string> {
  const given = [...new URLSearchParams(query)].map(([key, value]) => {
    const name = OPTIONS.find((option) => option.toLowerCase() === key.toLowerCase());
    return [name ?? refuse(`has an unknown option. It takes ${OPTIONS.join(', ')}`), value] as const;
  });
  const options = new Map(given);
  for (const [name, value] of Object.entries(FIXED)) {
    if ((options.get(name) ?? value) !== value) refuse(`may set ${name} only to ${value}`);
  }
  if (!/^(true|false)$/.test(options.get('tls') ?? 'true')) refuse('must set tls to true or false');
  return options;
}

function numbersIn(options: ReadonlyMap<string, string>): Record<string, number> {
  const given = [...options].filter(([name]) => NUMBERS.includes(name));
  for (const [name, value] of given) if (!/^(-1|\d+)$/.test(value)) refuse(`must set ${name} to a whole number`);
  return Object.fromEntries(given.map(([name, value]) => [name, Number(value)]));
}

function filesIn(options: ReadonlyMap<string, string>): ChannelCredentialOptions {
  if (options.has('userCertFile') !== options.has('userKeyFile')) refuse('needs userCertFile and userKeyFile together');
  const files = Object.entries(FILES).flatMap(([name, field]) => {
    const path = options.get(name);
    try {
      return path === undefined ? [] : [[field, readFileSync(path)] as const];
    } catch {
      return refuse(`names a ${name} that cannot be read`);
    }
  });
  return Object.fromEntries(files);
}

/** The client's own parser is not used, because it prints the whole URL, password included, at an unknown option. */
export function readAddress(url: string): Address {
  const [, discover, username, password = '', hosts = '', query = ''] = FORM.exec(url.trim()) ?? malformed();
  const options = optionsIn(query);
  const insecure = options.get('tls') === 'false';
  if (insecure && (username !== undefined || options.has('userCertFile'))) {
    refuse('has credentials and tls=false, and credentials are sent only over TLS. Remove one or the other');
  }

  const [first = malformed(), ...others] = hosts.split(',').map(endPointOf);
  const single = discover === undefined ? { endpoint: first } : { discover: first };
  return {
    nodes: {
      ...(others.length > 0 ? { endpoints: [first, ...others] } : single),
      ...numbersIn(options),
      connectionName: options.get('connectionName') ?? 'gatehouse',
      nodePreference: 'leader',
    },
    channel: { insecure, ...filesIn(options) },
    credentials: username === undefined ? undefined : { username: unescaped(username), password: unescaped(password) },
  };
}
