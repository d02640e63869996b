import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { fillPath } from '../../application/api/route.js';
import { CommandError } from './command-error.js';
import type { Place, Target } from './target.js';

export interface HttpRequest {
  readonly method: string;
  /** Filled in, and with its query. */
  readonly path: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: unknown;
}

const CONNECT_TIMEOUT_MS = 10_000;

export function pathTo({ org, tenant }: Place, template: string, parameters: Readonly<Record<string, string>> = {}) {
  const values: Record<string, string> = { org, tenant, ...parameters };
  return fillPath(template, (name) => {
    const value = values[name] ?? '';
    // A URL resolves these away, which would turn the removal of an agent into that of its folder.
    if (/^\.{0,2}$/.test(value)) throw new CommandError(`"${value}" is not a valid ${name}.`);
    return encodeURIComponent(value);
  });
}

function unreachable(url: string, { code = '', message, syscall }: NodeJS.ErrnoException): CommandError {
  if (code === 'ECONNREFUSED') {
    return new CommandError(`Nothing is listening at ${url}. Start it with "gatehouse serve", or set GATEHOUSE_URL.`);
  }
  if (code === 'ECONNRESET' || code === 'EPIPE') {
    return new CommandError(`The connection to ${url} broke off (${code}). The request may have taken effect.`);
  }
  const isTrust = syscall === undefined && /CERT|SIGNATURE/.test(code);
  const cure = isTrust ? 'To trust a private authority, set NODE_EXTRA_CA_CERTS' : 'Check GATEHOUSE_URL';
  return new CommandError(`${url} could not be reached: ${code || message}. ${cure}.`);
}

/**
 * Resolves when the reply begins. This is node:http because `fetch` is slow to load, refuses some ports,
 * follows redirects and gives up on a stream that the gateway would still wait for.
 */
export async function send(
  target: Place & Partial<Target>,
  { method, path, headers, body }: HttpRequest,
): Promise<IncomingMessage> {
  const { request } = await (target.url.startsWith('https:') ? import('node:https') : import('node:http'));
  const token = (await target.freshToken?.()) ?? target.token;
  // Node writes a header one byte to a character, provided that the body is not a string.
  const bearer = token && { authorization: `Bearer ${Buffer.from(token.reveal()).toString('latin1')}` };
  const bytes = body === undefined ? undefined : Buffer.from(JSON.stringify(body));
  return new Promise((resolve, reject) => {
    const outgoing = request(target.url + path, {
      method,
      headers: { ...bearer, ...(bytes && { 'content-type': 'application/json' }), ...headers },
      timeout: CONNECT_TIMEOUT_MS,
    });
    outgoing
      .on('timeout', () => outgoing.socket?.connecting && outgoing.destroy(new Error('connecting timed out')))
      .on('error', (error) => reject(unreachable(target.url, error)))
      .on('response', resolve)
      .end(bytes);
  });
}

/** Undefined if it is not JSON. */
export function jsonIn(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

export async function readJson(target: Place, response: IncomingMessage): Promise<unknown> {
  const body = await text(response).catch((error: unknown) => {
    throw unreachable(target.url, error as NodeJS.ErrnoException);
  });
  return jsonIn(body);
}

export const succeeded = ({ statusCode = 0 }: IncomingMessage): boolean => statusCode >= 200 && statusCode < 300;

export const notGatehouse = ({ url }: Place, { statusCode = 0 }: IncomingMessage): CommandError =>
  new CommandError(
    `${url} answered HTTP ${statusCode}, and not as this version of Gatehouse does. Check GATEHOUSE_URL.`,
  );
