import { hash } from 'node:crypto';

export const KEY = 'the-agents-own-key';
export const AGENTS = 1000;
export const CALLERS = 1000;
export const EVENTS_PER_STREAM = 100;
export const PACED_EVENTS = 50;
export const HUGE_REPLY_MB = 200;

export const peerTokens = () => Array.from({ length: CALLERS }, (_, n) => `gth_${hash('sha256', `${n}`, 'base64url')}`);

export const CARD = {
  protocolVersion: '0.3.0',
  name: 'Bench agent',
  description: 'Echoes the parts of each message in a new task.',
  version: '1.0.0',
  capabilities: { streaming: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: ['echo', 'stream', 'wait'].map((id) => ({
    id,
    name: id,
    description: `Shows what it costs to ${id} through a gateway.`,
    tags: ['bench'],
    examples: [`Please ${id}`],
  })),
};

const SENTENCE = 'The quarterly figures are in, and the board would like a summary of what changed and why. ';
const fill = (unit, bytes) => unit.repeat(Math.max(1, Math.floor(bytes / Buffer.byteLength(JSON.stringify(unit)))));

/** Kinds of content. What a scanner has to do differs a great deal between them. */
const CONTENT = {
  short: () => ({ kind: 'text', text: 'Will it rain today?' }),
  prose: (bytes) => ({ kind: 'text', text: fill(`${SENTENCE.repeat(3)}“Café” prices rose by "3%".\n`, bytes) }),
  file: (bytes) => ({ kind: 'file', file: { name: 'scan.png', bytes: fill(hash('sha512', '', 'base64url'), bytes) } }),
  table: (bytes) => ({
    kind: 'data',
    data: {
      rows: Array.from({ length: bytes / 60 }, (_, id) => ({ id, city: 'Lisbon', price: id * 1.25, paid: true })),
    },
  }),
};

/** A kind of request, with the check that each reply to it must pass. */
export function send({ content = 'short', bytes = 0, version = '0.3', contextOf } = {}) {
  const { kind, ...part } = CONTENT[content](bytes);
  const isV1 = version === '1.0';
  const parts = [isV1 ? part : { kind, ...part }];
  const bodyWith = (more) => {
    const message = {
      messageId: 'echo',
      role: isV1 ? 'ROLE_USER' : 'user',
      ...(isV1 || { kind: 'message' }),
      ...more,
      parts,
    };
    return Buffer.from(
      JSON.stringify({ jsonrpc: '2.0', id: 1, method: isV1 ? 'SendMessage' : 'message/send', params: { message } }),
    );
  };
  const fixed = bodyWith({});
  const echoed = Buffer.from(JSON.stringify(parts));
  const afterParts = isV1 ? '}]}}}'.length : '}]}}'.length;
  return {
    method: 'POST',
    headers: ['content-type', 'application/json', ...(isV1 ? ['a2a-version', '1.0'] : [])],
    body: contextOf ? (caller) => bodyWith({ contextId: contextOf(caller) }) : () => fixed,
    isRight: (reply) => reply.subarray(-echoed.length - afterParts, -afterParts).equals(echoed),
  };
}

/** A request that makes the agent answer in one of its other ways. */
export function trigger(messageId) {
  const message = { messageId, role: 'user', kind: 'message', parts: [CONTENT.short()] };
  const body = Buffer.from(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'message/stream', params: { message } }));
  const events = { burst: EVENTS_PER_STREAM, paced: PACED_EVENTS }[messageId];
  return {
    method: 'POST',
    headers: ['content-type', 'application/json'],
    body: () => body,
    isRight: (reply) => reply.latin1Slice().split('\n\n').length === events + 1 && reply.includes('"done"'),
    units: events,
  };
}

export const readCard = {
  method: 'GET',
  suffix: '.well-known/agent-card.json',
  headers: [],
  body: () => null,
  isRight: (reply) => reply.includes('"Please wait"'),
};
