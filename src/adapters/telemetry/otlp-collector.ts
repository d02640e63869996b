import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { JsonTraceSerializer, ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import { request, type Dispatcher } from 'undici';
import type { Secret } from '../../domain/secret.js';
import type { Span } from './spans.js';

export interface CollectorOptions {
  readonly url: Secret;
  readonly headers: readonly (readonly [name: string, value: Secret])[];
  readonly protocol: 'http/protobuf' | 'http/json';
  readonly compression: 'none' | 'gzip';
  readonly timeoutMs: number;
}

/** `problem` holds nothing that the collector wrote, which may echo a header. */
export type Receipt =
  | { readonly rejectedSpans: number }
  | { readonly problem: string; readonly mayRetry: boolean; readonly retryAfterMs?: number };

const ENCODINGS = {
  'http/protobuf': { type: 'application/x-protobuf', serializer: ProtobufTraceSerializer },
  'http/json': { type: 'application/json', serializer: JsonTraceSerializer },
};
const RETRYABLE = [429, 502, 503, 504];
const MAX_REPLY_BYTES = 64 * 1024;

/** OTLP over HTTP. It follows no redirect, so the headers go to the one URL. */
export class OtlpCollector {
  constructor(
    private readonly options: CollectorOptions,
    private readonly dispatcher: Dispatcher,
  ) {}

  async encode(spans: Span[]): Promise<Uint8Array> {
    const bytes = ENCODINGS[this.options.protocol].serializer.serializeRequest(spans) ?? new Uint8Array();
    return this.options.compression === 'gzip' ? promisify(gzip)(bytes) : bytes;
  }

  /** Never rejects. */
  async post(body: Uint8Array, stop: AbortSignal): Promise<Receipt> {
    const { url, protocol, compression, timeoutMs } = this.options;
    const headers = {
      ...Object.fromEntries(this.options.headers.map(([name, value]) => [name, value.reveal()])),
      'content-type': ENCODINGS[protocol].type,
      ...(compression === 'gzip' && { 'content-encoding': 'gzip' }),
    };
    // AbortSignal.any would tie each request's signal to `stop` for as long as the gateway runs.
    const ending = new AbortController();
    const end = () => ending.abort();
    const deadline = setTimeout(end, timeoutMs);
    stop.addEventListener('abort', end);
    try {
      const { dispatcher } = this;
      const reply = await request(url.reveal(), { method: 'POST', headers, body, dispatcher, signal: ending.signal });
      const { statusCode: status } = reply;
      if (status < 300) return { rejectedSpans: await this.#rejectedIn(reply.body) };
      await reply.body.dump();
      const retryAfterMs = Number(reply.headers['retry-after']) * 1000 || undefined;
      return { problem: `it answered HTTP ${status}`, mayRetry: RETRYABLE.includes(status), retryAfterMs };
    } catch (error) {
      const { code = 'unknown cause' } = error as NodeJS.ErrnoException;
      const problem = ending.signal.aborted ? 'it did not answer in time' : `the connection to it failed (${code})`;
      return { problem, mayRetry: true };
    } finally {
      clearTimeout(deadline);
      stop.removeEventListener('abort', end);
    }
  }

  /** The status has said that the spans arrived, so a reply that cannot be read is no reason to send them again. */
  async #rejectedIn(body: AsyncIterable<Buffer>): Promise<number> {
    try {
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of body) {
        if ((size += chunk.length) > MAX_REPLY_BYTES) return 0;
        chunks.push(chunk);
      }
      const { partialSuccess } = ENCODINGS[this.options.protocol].serializer.deserializeResponse(Buffer.concat(chunks));
      // JSON has 64-bit numbers as text.
      return Math.max(0, Number(partialSuccess?.rejectedSpans) || 0);
    } catch {
      return 0;
    }
  }
}
