import { Buffer } from 'node:buffer';
import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Failure } from '../failure.js';
import { isObject, parseJson, type JsonObject } from '../json/parse.js';
import { MAX_BUILT_VALUES, withValuesUpTo, type Limits } from '../limits.js';
import { hasUserInfo, isOverlong, LONGEST_ADDRESS, maskQuery, parseHttpUrl } from '../network/address.js';
import { CardFields, mapText } from './card-fields.js';
import { VERSIONS, type Version } from './version.js';

const MAX_INTERFACES = 100;
const MAX_HOSTS = 16;
const MAX_ENTRIES = 10_000;
const MAX_FIELDS = 1000;

/** One way to reach an agent, as its card states it. */
interface Interface {
  readonly url: string;
  readonly binding: string;
  readonly version: string;
  readonly tenant: string | undefined;
}

export interface CardEndpoint {
  readonly version: Version;
  readonly url: URL;
  readonly tenant: string | undefined;
}

export interface AgentCard {
  readonly published: JsonObject;
  /** At least one, and one for each version at most. */
  readonly endpoints: readonly CardEndpoint[];
  /** Of every interface, whatever its binding. */
  readonly addresses: readonly string[];
}

const unusable = (problem: string) => E.left<Failure>({ type: 'CardUnusable', problem });

function versionOf(fields: CardFields): string | undefined {
  const stated = fields.text('protocolVersion');
  const [, major, minor = '0'] = /^v?(\d+)(?:\.(\d+))?/i.exec(stated ?? '') ?? [];
  const version = major === undefined ? stated : `${major}.${minor}`;
  return version === '0.2' ? '0.3' : version;
}

export function interfacesOf(published: JsonObject): Interface[] {
  const card = new CardFields(published);
  const entry = (fields: CardFields, binding: string | undefined, version: string): Interface[] => {
    const url = fields.text('url');
    return url === undefined ? [] : [{ url, binding: binding ?? 'JSONRPC', version, tenant: fields.text('tenant') }];
  };
  const bindingOf = (fields: CardFields) => fields.text('protocolBinding') ?? fields.text('transport');
  return [
    ...card
      .objects('supportedInterfaces')
      .flatMap((each) => entry(each, bindingOf(each), versionOf(each) ?? versionOf(card) ?? '1.0')),
    ...entry(card, card.text('preferredTransport'), '0.3'),
    ...card.objects('additionalInterfaces').flatMap((each) => entry(each, bindingOf(each), '0.3')),
  ];
}

/** Each host as the address spells it and as a URL parser does. A gRPC address has no scheme. */
export function hostsIn(addresses: readonly string[]): string[] {
  const spellings = addresses.flatMap((address) => {
    const url = /^[\w+.-]+:\/\//.test(address) ? address : `http://${address}`;
    return [URL.parse(url)?.hostname, /^[^/]*\/\/(?:[^/@]*@)?(\[[^\]]*\]|[^/:?#]*)/.exec(url)?.[1]];
  });
  const hosts = spellings.map((host = '') => host.replace(/^\[|\]$|\.$/g, ''));
  return [...new Set(hosts)].filter((host) => host !== '' && host !== '::' && host.length < 256);
}

function hasWideObject(value: unknown): boolean {
  if (!isObject(value)) return Array.isArray(value) && value.some(hasWideObject);
  const keys = Object.keys(value);
  return keys.length > MAX_FIELDS || keys.some((key) => hasWideObject(value[key]));
}

/** What a card has so much of that serving it would hold up other callers, if anything. */
export function excessIn(published: JsonObject): string | undefined {
  const card = new CardFields(published);
  const count = (fields: CardFields, ...names: string[]) =>
    names
      .map((name) => fields.value(name))
      .reduce<number>((sum, list) => sum + (Array.isArray(list) ? list.length : 0), 0);
  if (count(card, 'supportedInterfaces', 'additionalInterfaces') > MAX_INTERFACES)
    return `${MAX_INTERFACES} interfaces`;
  if (count(card, 'skills') + count(card.object('capabilities'), 'extensions') > MAX_ENTRIES) {
    return `${MAX_ENTRIES} skills and extensions`;
  }
  if (hasWideObject(published)) return `${MAX_FIELDS} fields in one object`;
  const addresses = interfacesOf(published).map(({ url }) => url);
  if (addresses.some(isOverlong)) return LONGEST_ADDRESS;
  return hostsIn(addresses).length > MAX_HOSTS ? `${MAX_HOSTS} hosts` : undefined;
}

const isJsonRpc = ({ binding }: Interface): boolean => /^json[-_ ]?rpc$/i.test(binding);

function describeOffer(offer: Interface): string {
  const word = (text: string) => (/^[\w+./ -]{1,32}$/.test(text) ? text : 'something unreadable');
  if (!isJsonRpc(offer)) return word(offer.binding);
  return parseHttpUrl(offer.url) ? `JSON-RPC for A2A ${word(offer.version)}` : 'JSON-RPC at no http(s) URL';
}

export function readCard(published: unknown): E.Either<Failure, AgentCard> {
  if (!isObject(published)) return unusable('it is not a JSON object');
  const excess = excessIn(published);
  if (excess !== undefined) return unusable(`it lists more than ${excess}`);

  const interfaces = interfacesOf(published);
  const usable = interfaces.filter(isJsonRpc).flatMap((offer) => {
    const url = parseHttpUrl(offer.url);
    return url ? [{ ...offer, url }] : [];
  });
  const endpoints = VERSIONS.flatMap((version) => {
    const first = usable.find((offer) => offer.version === version);
    return first ? [{ version, url: first.url, tenant: first.tenant }] : [];
  });

  const addresses = interfaces.map(({ url }) => url);
  if (addresses.flatMap((address) => URL.parse(address) ?? []).some(hasUserInfo)) {
    return unusable("an endpoint's URL holds a user name or password");
  }
  if (endpoints.length > 0) return E.right({ published, endpoints, addresses });
  const offers = [...new Set(interfaces.map(describeOffer))].join(', ');
  return unusable(
    `it has no http(s) JSON-RPC endpoint for A2A 0.3 or 1.0. It offers ${offers || 'no url and no supportedInterfaces'}`,
  );
}

export function jsonOfCard(text: string, limits: Limits): E.Either<Failure, unknown> {
  if (Buffer.byteLength(text) > limits.maxCardBytes) {
    return E.left({ type: 'TooLarge', what: 'The card', limit: limits.maxCardBytes, unit: 'bytes' });
  }
  if (text.trim() === '') return unusable('it is empty');
  return pipe(
    parseJson(text, withValuesUpTo(MAX_BUILT_VALUES, limits)),
    E.orElse((failure) =>
      failure.type === 'NotJson' ? unusable(`it is not JSON in UTF-8: ${failure.problem}`) : E.left(failure),
    ),
  );
}

export const parseCard = (text: string, limits: Limits): E.Either<Failure, AgentCard> =>
  E.flatMap(jsonOfCard(text, limits), readCard);

/** The card as published, less the query values of its URLs. In free text, a URL ends where the next word begins. */
export function withQueriesMasked({ published, addresses }: AgentCard): JsonObject {
  const mask = (url: string) => url.replace(/\?.*/s, maskQuery);
  return mapText(published, (text) => {
    if (!text.includes('?')) return text;
    return addresses.includes(text.trim()) ? mask(text) : text.replace(/:\/\/\S*/g, mask);
  }) as JsonObject;
}

/** Whether a document is meant as a card, usable or not, as opposed to a home page or a health report. */
export const isCardLike = (text: string, limits: Limits): boolean =>
  pipe(
    parseJson(text, withValuesUpTo(MAX_BUILT_VALUES, limits)),
    E.exists((json) => isObject(json) && (interfacesOf(json).length > 0 || 'skills' in json)),
  );
