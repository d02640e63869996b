import type { Readable } from 'node:stream';
import { request, type Dispatcher } from 'undici';
import { noReply, type JsonExchange, type JsonReply, type JsonRequest } from '../../application/ports/json-exchange.js';

const MAX_REPLY_BYTES = 2 ** 20;

function problemWith(status: number): string {
  if (status < 300) return 'its answer is not of the expected form';
  return `it answered HTTP ${status}${status < 400 ? ', and redirects are not followed' : ''}`;
}

function parsed(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

/** Rejects if the connection fails, or the signal ends it. */
export async function requestJson(
  dispatcher: Dispatcher,
  { url, headers, body }: Omit<JsonRequest, 'body'> & { readonly body?: string | Readable },
  signal: AbortSignal,
): Promise<JsonReply> {
  const method = body === undefined ? 'GET' : 'POST';
  const options = { dispatcher, signal, method, headers: { accept: 'application/json', ...headers }, body };
  const reply = await request(url, options);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of reply.body as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_REPLY_BYTES) return noReply('its answer is larger than 1 MiB');
    chunks.push(chunk);
  }
  return { status: reply.statusCode, body: parsed(Buffer.concat(chunks)), problem: problemWith(reply.statusCode) };
}

export const jsonExchange =
  (dispatcher: Dispatcher, timeoutMs: number): JsonExchange =>
  async (asked) => {
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      return await requestJson(dispatcher, asked, signal);
    } catch (error) {
      // The code says enough, and the message would name the host.
      const { code = 'unknown cause' } = error as NodeJS.ErrnoException;
      return noReply(signal.aborted ? 'it did not answer in time' : `the connection to it failed (${code})`);
    }
  };
