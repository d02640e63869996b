import { HOP_HEADER } from '../../domain/network/hops.js';
import type { Visit } from '../access/admit.js';
import type { Credential } from '../credentials/credential-supply.js';
import type { HeaderList, HeaderMap } from '../ports/upstream.js';
import type { Route } from '../projections/prepared-agents.js';
import { traceparentOf } from '../traces/trace-context.js';

// Headers cross by allow-list in both directions, so no cookie, forwarding header or vendor header ever does.
const TO_AGENT = ['accept', 'a2a-extensions', 'x-a2a-extensions', 'last-event-id'];
const TO_CALLER = [
  'content-type',
  'a2a-version',
  'a2a-extensions',
  'x-a2a-extensions',
  'retry-after',
  'cache-control',
  'expires',
];

const UNSENDABLE = /[^\t -~\x80-\xff]/;

export function headerOf(headers: HeaderMap, name: string): string | undefined {
  const value = headers[name];
  return typeof value === 'object' ? value.join(', ') : value;
}

function copy(names: readonly string[], from: HeaderMap, to: HeaderList): HeaderList {
  for (const name of names) {
    const value = headerOf(from, name);
    if (value !== undefined && !UNSENDABLE.test(value)) to.push(name, value);
  }
  return to;
}

export function headersForAgent({ headers, hops, context }: Visit, route: Route, credential: Credential): HeaderList {
  const own = [
    'content-type',
    headerOf(headers, 'content-type') ?? 'application/json',
    'a2a-version',
    route.version,
    'traceparent',
    traceparentOf(context.traceId, context.spanId, context.sampled),
    HOP_HEADER,
    hops,
    ...credential.headers,
  ];
  return copy(TO_AGENT, headers, own);
}

export const headersForCaller = (fromAgent: HeaderMap): HeaderList => copy(TO_CALLER, fromAgent, []);
