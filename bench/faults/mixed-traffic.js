import { randomInt, randomUUID } from 'node:crypto';
import { AGENT_FAULTS, messageOf, outcomeOf, startFaultyAgent } from '../../test/support/faults.js';
import { CALLER_FAULTS, statusesFor } from '../../test/support/faulty-callers.js';
import { askForTool, completion, list } from './heavy-inputs.js';

const pick = (items) => items[randomInt(items.length)];
const streamed = (message) => message.replace('message/send', 'message/stream');

/** An agent, a model that asks for it as a tool, and a token endpoint, in one. */
export const startPeers = () =>
  startFaultyAgent(({ url }, body, response) => {
    const json = (text) => response.writeHead(200, { 'content-type': 'application/json' }).end(text);
    if (url === '/token') return json(`{"access_token":"${randomUUID()}","token_type":"Bearer","expires_in":5}`);
    if (url === '/chat/completions') {
      const hasAsked = JSON.parse(body).messages.at(-1).role === 'tool';
      return json((hasAsked ? completion({ content: 'Noted' }) : askForTool('hi'))[0]);
    }
    const result = { kind: 'task', id: randomUUID(), contextId: randomUUID(), status: { state: 'completed' } };
    const reply = JSON.stringify({ jsonrpc: '2.0', id: 1, result });
    if (!body.includes('message/stream')) return json(reply);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(`data: ${reply}\n\n`);
    setTimeout(() => response.end(`data: ${reply}\n\n`.repeat(20)), 100);
  });

/** Each kind: how many do it at once, their pause in ms, and the work, which resolves to what came and what was due. */
export async function mixedTraffic(gateway, peers) {
  const { api, folder, tokens } = gateway;
  const [remote] = gateway.paths;
  const guarded = await gateway.register('guarded', { guardrails: [{ name: 'g', check: 'pii', action: 'redact' }] });
  const client = { kind: 'client-credentials', tokenUrl: `${peers.origin}/token`, clientId: 'c', clientSecret: 's' };
  const connection = await api('POST', `${folder}/connections`, { name: 'Provider', ...client });
  const connected = await gateway.register('connected', { connectionId: connection.id });
  const echo = await gateway.deploy({ runtime: { kind: 'echo' } });
  const runtime = { kind: 'openai', baseUrl: peers.origin, model: 'm' };
  const model = await gateway.deploy({ runtime, tools: ['agent-0'] });

  const post = (path, body, token = pick(tokens)) => outcomeOf(gateway.origin + path, token, body);
  const call = async (...what) => [(await post(...what)).ending, '200 whole'];
  const turn = async (state, ...what) => [/.*"state":"([\w-]+)"/s.exec((await post(...what)).text)?.[1], state];
  const manage = async (...what) => [typeof (await api(...what)), 'object'];
  const large = list(60_000, (n) => `word ${n}`).join(' ');

  return {
    calls: [4, 20, () => call(remote, messageOf('hi'))],
    streams: [4, 100, () => call(remote, streamed(messageOf('hi')))],
    'calls through a guardrail': [1, 100, () => call(guarded, messageOf('Write to ada@example.com'))],
    'calls with an OAuth token': [1, 100, () => call(connected, messageOf('hi'))],
    'calls with a bad token': [1, 200, async () => [(await post(remote, '{}', 'x')).ending, '401 TOKEN_INVALID']],
    'large calls': [1, 5000, () => call(pick([remote, guarded]), messageOf(large))],
    turns: [2, 100, () => turn('input-required', echo, pick([streamed, String])(messageOf('hi')))],
    'large turns': [1, 10_000, () => turn('input-required', echo, messageOf(large))],
    'turns with a tool': [1, 300, () => turn('input-required', model, messageOf('hi'))],
    changes: [1, 1000, () => manage('PATCH', `${folder}/agents/agent-0`, { description: randomUUID() })],
    lists: [1, 1000, () => manage('GET', pick(['/traces', '/traces/statistics', '/history', `${folder}/agents`]))],
    'faulty agents': [
      4,
      200,
      async (name = pick(Object.keys(AGENT_FAULTS))) => [
        `${name}: ${(await post(remote, messageOf(`<${name}>`))).ending}`,
        `${name}: ${AGENT_FAULTS[name][1]}`,
      ],
    ],
    'faulty models': [2, 200, () => turn('failed', model, messageOf(`<${pick(Object.keys(AGENT_FAULTS))}>`))],
    'faulty callers': [
      4,
      200,
      async ([name, [act, due]] = pick(Object.entries(CALLER_FAULTS))) => [
        `${name}: ${await statusesFor(act, gateway.origin + pick([remote, model]), pick(tokens))}`,
        `${name}: ${due}`,
      ],
    ],
    'jumps of the clock': [1, 30_000, async () => [await gateway.probe('shiftClock', randomInt(-36e5, 36e5)), null]],
  };
}
