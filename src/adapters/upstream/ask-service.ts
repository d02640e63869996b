import { Readable } from 'node:stream';
import type { AskService } from '../../application/ports/screening.js';
import { sizeOf } from '../../domain/byte-queue.js';
import { dialFailureOf } from './dial-failure.js';
import type { GuardedDispatchers } from './guarded-dispatchers.js';
import { requestJson } from './json-exchange.js';

export const askService =
  (dispatchers: GuardedDispatchers, connectMs: number): AskService =>
  async ({ tenant, url, headers, json, timeoutMs, signal }) => {
    // Not `AbortSignal.any`: a timeout signal that only it refers to can be collected before it fires.
    const ending = new AbortController();
    const end = () => ending.abort();
    const deadline = setTimeout(end, signal?.aborted ? 0 : timeoutMs);
    signal?.addEventListener('abort', end);
    const content = { 'content-type': 'application/json', 'content-length': String(sizeOf(json)) };
    const request = { url: url.href, headers: { ...headers, ...content }, body: Readable.from(json) };
    const ended = new Promise<never>((_, reject) =>
      ending.signal.addEventListener('abort', () => reject(new Error('ended'))),
    );
    try {
      // undici heeds a signal only once it has a connection.
      const reply = await Promise.race([
        requestJson(dispatchers.for(tenant, connectMs), request, ending.signal),
        ended,
      ]);
      return reply.status === 200 ? { answer: reply.body } : { problem: reply.problem };
    } catch (error) {
      const failure = dialFailureOf(error, url.origin);
      if (ending.signal.aborted || failure.type === 'AgentTimedOut') return { problem: 'it did not answer in time' };
      const problem = failure.type === 'AgentGuarded' ? 'the network guard refused its URL' : 'it could not be reached';
      return { problem, detail: `${problem}: ${failure.detail}` };
    } finally {
      clearTimeout(deadline);
      signal?.removeEventListener('abort', end);
    }
  };
