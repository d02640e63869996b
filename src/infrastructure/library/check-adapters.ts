import { isRight, tryCatch } from 'fp-ts/lib/Either.js';
import { isObject } from '../../domain/json/parse.js';
import { Slug } from '../../domain/names.js';
import { SETTINGS } from '../settings/table.js';
import { StartupError } from '../startup-error.js';
import type { Adapters, DiallingPorts } from './adapters.js';

type Name = keyof Adapters;
type PortOf<Key extends Name> = Key extends keyof DiallingPorts ? DiallingPorts[Key] : NonNullable<Adapters[Key]>;
type Needed<Port> = { [Key in keyof Port as undefined extends Port[Key] ? never : Key]: Kind };

interface Kind {
  readonly words: string;
  readonly is: (value: unknown) => boolean;
}

const method: Kind = { words: 'a method', is: (value) => typeof value === 'function' };
const text: Kind = { words: 'text', is: (value) => typeof value === 'string' && value !== '' };
const tenants: Kind = {
  words: 'a list of organization/tenant pairs',
  is: (value) => Array.isArray(value) && isRight(tryCatch(() => SETTINGS.oidcTenants.read(value.join()), String)),
};

/** The compiler holds this to the ports' types. Plain JavaScript has only this. */
const MEMBERS: { readonly [Key in Name]-?: Needed<PortOf<Key>> } = {
  eventStore: { commit: method, readStream: method, head: method, readAll: method },
  sealedStore: { read: method, put: method, erase: method, readSlot: method, swapSlot: method },
  followerStore: {
    bookmark: method,
    advance: method,
    checkpoints: method,
    dropCheckpoints: method,
    index: method,
    entries: method,
    find: method,
  },
  conversationIndex: { apply: method, list: method, count: method, find: method, forget: method },
  taskOwners: { settle: method },
  traceStore: { append: method, list: method, statistics: method },
  coordinator: { inTurn: method, take: method, release: method, holders: method },
  cardSource: { fetch: method },
  upstream: { send: method },
  tokenEndpoint: { request: method },
  tunnels: { open: method },
  assetStore: { name: text, serves: method, read: method },
  connectionStore: { name: text, serves: method, token: method },
  tokenVerifier: { issuer: text, tenants, verify: method },
  agentFunctions: {},
  log: { info: method, warn: method, error: method },
};

const DIALLING = ['cardSource', 'upstream', 'tokenEndpoint', 'tunnels'] satisfies (keyof DiallingPorts)[];

function checkFunctions(agents: object): void {
  for (const [name, agent] of Object.entries(agents)) {
    if (typeof agent === 'function' && Slug.is(name)) continue;
    throw new StartupError(`The adapter agentFunctions.${name} must be a function, under a name of ${Slug.name}`);
  }
}

function checkAdapter(name: Name, adapter: unknown): unknown {
  if (adapter instanceof Promise) throw new StartupError(`The adapter ${name} is a promise: await it first`);
  if (!isObject(adapter)) throw new StartupError(`The adapter ${name} must be an object`);
  if (name === 'agentFunctions') checkFunctions(adapter);
  const lacking = Object.entries<Kind>(MEMBERS[name]).filter(([member, { is }]) => !is(adapter[member]));
  if (lacking.length === 0) return adapter;
  const needs = lacking.map(([member, { words }]) => `${member} (${words})`);
  throw new StartupError(`The adapter ${name} needs ${needs.join(', ')}`);
}

/** Refuses, by name, an adapter that would be passed over or would fail at its first use. */
export function checkAdapters(given: unknown = {}): Adapters {
  const names = Object.keys(MEMBERS).join(', ');
  if (!isObject(given) || given instanceof Promise) {
    throw new StartupError(`The adapters must be an object with any of ${names}`);
  }
  const checked = Object.entries(given).flatMap(([key, adapter]): [string, unknown][] => {
    if (!Object.hasOwn(MEMBERS, key)) throw new StartupError(`There is no adapter named ${key}. There are ${names}`);
    if (adapter === undefined) return [];
    const name = key as Name;
    if (typeof adapter !== 'function' || !DIALLING.some((each) => each === name)) {
      return [[name, checkAdapter(name, adapter)]];
    }
    return [[name, (builtIn: unknown) => checkAdapter(name, (adapter as (port: unknown) => unknown)(builtIn))]];
  });
  return Object.fromEntries(checked);
}
