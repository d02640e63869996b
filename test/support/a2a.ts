import { randomUUID } from 'node:crypto';
import { replyOf } from './api.js';

export const rpc = (method, params?, id = 1) => ({ jsonrpc: '2.0', id, method, params });

/** A request that sends a message, in either version. `more` goes into the message. */
export const sendMessage = (version = '0.3', more = {}) =>
  version === '0.3'
    ? rpc('message/send', {
        message: {
          kind: 'message',
          messageId: randomUUID(),
          role: 'user',
          parts: [{ kind: 'text', text: 'hi' }],
          ...more,
        },
      })
    : rpc('SendMessage', { message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text: 'hi' }], ...more } });

/** Posts to an agent's gateway URL, and resolves when the reply begins. Text and bytes are sent as they are. */
export const openCall = (url, token, body = sendMessage(), headers = {}, init = {}) =>
  fetch(url, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
    body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
    ...init,
  });

export const call = async (...args) => replyOf(await openCall(...args));

export const fetchCard = async (url, token, headers = {}) =>
  replyOf(await fetch(url, { headers: { authorization: `Bearer ${token}`, ...headers } }));

export const V1 = { 'a2a-version': '1.0' };

/** Makes the call once through each node, for what each of them learns for itself. */
export const callEachNode = ({ url, nodes }, agent, token) =>
  Promise.all(nodes.map((node) => call(agent.a2aUrl.replace(url, node.url), token)));

/** The gateway's stable code in an error reply, from either kind of endpoint. */
export const codeOf = ({ body }) => body?.code ?? body?.error?.data?.[0]?.reason;

export const sseEvent = (result, id = 1) => `data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`;
