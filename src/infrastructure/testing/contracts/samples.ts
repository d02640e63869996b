import { randomBytes, randomUUID } from 'node:crypto';
import type { StoredEvent, StoredValue } from '../../../application/ports/event-store.js';
import type { Trace } from '../../../application/ports/trace-store.js';
import type { IdSpace, NamedId } from '../../../domain/a2a/ownership.js';
import { times } from './suite.js';

export const event = (stream: string, revision: number, text = `{"n":${revision}}`): StoredEvent => ({
  id: randomUUID(),
  stream,
  revision,
  text,
  hash: 'hash',
  mac: 'mac',
  keyId: 'key',
});
export const events = (stream: string, count: number, after = 0) => times(count, (n) => event(stream, after + n + 1));

export const value = (owner = 'owner'): StoredValue => ({
  id: randomUUID(),
  owner,
  bytes: new Uint8Array(randomBytes(40)),
});

export const space = (own = 'https://a', more: object = {}) =>
  ({ tenantId: 'tenant', own: [own], linked: [], ...more }) as unknown as IdSpace;
export const task = (id: string, claim = false): NamedId => ({ kind: 'task', id, claim });
export const context = (id: string, claim = false): NamedId => ({ kind: 'context', id, claim });

export const trace = (at: number, fields: Partial<Record<keyof Trace, unknown>> = {}) =>
  ({
    traceId: randomBytes(16).toString('hex'),
    spanId: randomBytes(8).toString('hex'),
    parentSpanId: null,
    at,
    kind: 'call',
    guardrails: null,
    tenantId: 'tenant',
    folderKey: 'folder',
    agentId: 'agent',
    agentRevision: 3,
    callerId: 'caller',
    tokenId: 'token',
    tokenIssuedBy: null,
    method: 'message/send',
    version: '0.3',
    taskId: 'task "\\\0\n é𝄞 \ud800',
    contextId: null,
    status: 200,
    outcome: 'OK',
    detail: null,
    gatewayMicros: 40,
    upstreamMicros: 900,
    requestBytes: 200,
    replyBytes: 5e9,
    credential: 'headers',
    ...fields,
  }) as Trace;
