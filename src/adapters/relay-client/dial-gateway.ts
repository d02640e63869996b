import type { IncomingMessage } from 'node:http';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { WebSocket, type ClientOptions } from 'ws';
import { isObject } from '../../domain/json/parse.js';
import { UNPRINTABLE } from '../../domain/names.js';
import { hostPortOf } from '../../domain/network/guard.js';
import { LINK_PATH, LINK_PROTOCOL, NODES_HEADER } from '../../domain/relay/link.js';
import type { Secret } from '../../domain/secret.js';

const HANDSHAKE_MS = 15_000;
const MAX_REFUSAL_BYTES = 4096;

export interface GatewayAddress {
  /** Its public URL, without a slash at the end. */
  readonly url: string;
  readonly token: Secret;
  readonly proxy: URL | undefined;
}

/** Why there is no link. It is final if trying again cannot help. */
export interface NoLink {
  readonly problem: string;
  readonly isFinal?: boolean;
  /** The node that answered is one that the client has a link to. */
  readonly isKnownNode?: boolean;
}

/** A WebSocket passes a proxy by CONNECT, as https does, so that proxy serves for an http URL too. */
export const proxyFor = (url: string): string =>
  getProxyForUrl(url) || getProxyForUrl(`https://${hostPortOf(new URL(url))}`);

async function problemIn(response: IncomingMessage): Promise<Readonly<Record<string, unknown>>> {
  let text = '';
  try {
    for await (const part of response.setEncoding('utf8') as AsyncIterable<string>) {
      if ((text += part).length > MAX_REFUSAL_BYTES) break;
    }
    const body: unknown = JSON.parse(text);
    return isObject(body) ? body : {};
  } catch {
    return {};
  }
}

async function refusalIn(response: IncomingMessage): Promise<NoLink> {
  const { code, detail } = await problemIn(response);
  if (response.statusCode === 401 && code === 'TOKEN_INVALID') {
    return { problem: 'the token is not that of a relay, or has been rotated or revoked', isFinal: true };
  }
  if (code === 'RELAY_ALREADY_LINKED') return { problem: 'it keeps leading to the same nodes', isKnownNode: true };
  const words = typeof detail === 'string' ? `: ${detail.replace(UNPRINTABLE, ' ').replace(/\.$/, '')}` : '';
  return { problem: `the answer was HTTP ${response.statusCode ?? 0}${words}` };
}

function problemOf({ code = '', message, syscall }: NodeJS.ErrnoException): string {
  const isTrust = syscall === undefined && /CERT|SIGNATURE/.test(code);
  return isTrust ? `${code}. To trust a private authority, set NODE_EXTRA_CA_CERTS` : code || message;
}

/** Follows no redirect, since the token goes with the request. `use` gets the socket before its first message can come. */
export function dialGateway<Linked>(
  { url, token, proxy }: GatewayAddress,
  linkedNodes: readonly string[],
  options: ClientOptions,
  stop: AbortSignal,
  use: (socket: WebSocket) => Linked,
): Promise<{ readonly linked: Linked } | NoLink> {
  const abandon = new AbortController();
  const socket = new WebSocket(url + LINK_PATH, LINK_PROTOCOL, {
    ...options,
    headers: { authorization: `Bearer ${token.reveal()}`, [NODES_HEADER]: linkedNodes.join() },
    agent: proxy && new HttpsProxyAgent(proxy, { signal: abandon.signal }),
    followRedirects: false,
    rejectUnauthorized: true,
  });
  return new Promise((resolve) => {
    const settle = (outcome: { linked: Linked } | NoLink) => {
      clearTimeout(timer);
      stop.removeEventListener('abort', giveUp);
      resolve(outcome);
      if ('linked' in outcome) return;
      socket.terminate();
      abandon.abort();
    };
    const giveUp = () => settle({ problem: 'there was no answer in time' });
    const timer = setTimeout(giveUp, HANDSHAKE_MS);
    stop.addEventListener('abort', giveUp);
    socket
      .on('open', () => settle({ linked: use(socket) }))
      .on('unexpected-response', (_, response) => void refusalIn(response).then(settle))
      .on('error', (error) => settle({ problem: problemOf(error) }));
  });
}
