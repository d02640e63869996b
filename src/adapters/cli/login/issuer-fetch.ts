import type { CustomFetch } from 'openid-client';
import { isSafeEndpoint } from '../../../domain/access/issuer-url.js';
import { CommandError } from '../command-error.js';

const MAX_ISSUER_REPLY_BYTES = 1024 * 1024;

/** Adds a size limit and a check of each address. openid-client itself sets the deadline and follows no redirect. */
export const guardedFetch =
  (issuer: string): CustomFetch =>
  async (url, options) => {
    if (!isSafeEndpoint(url, issuer)) throw new CommandError('The issuer names an endpoint that is not https.');
    const response = await fetch(url, options);
    let size = 0;
    const limited = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        if ((size += chunk.length) <= MAX_ISSUER_REPLY_BYTES) return stream.enqueue(chunk);
        throw new CommandError(`The issuer's answer is over the limit of ${MAX_ISSUER_REPLY_BYTES} bytes.`);
      },
    });
    return new Response(response.body?.pipeThrough(limited), response);
  };

type Caught = Error & { readonly error?: unknown; readonly code?: unknown };

const chainOf = (error: unknown): Caught[] => (error instanceof Error ? [error, ...chainOf(error.cause)] : []);

/** Of what the issuer said, only an OAuth error code is repeated. Its descriptions may quote a token. */
export const explain =
  (issuer: string, cure: string) =>
  (error: unknown): never => {
    const chain = chainOf(error);
    const ours = chain.find((each) => each instanceof CommandError);
    if (ours) throw ours;

    const said = chain[0]?.error;
    if (typeof said === 'string' && /^[a-z_]{1,40}$/.test(said))
      throw new CommandError(`The issuer ${issuer} refused the sign-in (${said}). ${cure}.`);
    const code = chain.map((each) => each.code).findLast((each) => typeof each === 'string') ?? 'unknown error';
    throw new CommandError(`The issuer ${issuer} gave no usable answer (${code}). ${cure}.`);
  };
