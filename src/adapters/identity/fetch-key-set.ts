import { request, type Dispatcher } from 'undici';
import { isSafeEndpoint, MAX_ISSUER_REPLY_BYTES } from '../../domain/access/issuer-url.js';
import { isObject, type JsonObject } from '../../domain/json/parse.js';

const DEADLINE_MS = 5000;

/** Errors name the document and the fault, and quote nothing that the issuer sent. */
async function fetchObject(what: string, url: string, dispatcher: Dispatcher, signal: AbortSignal) {
  const { statusCode, body } = await request(url, { dispatcher, signal, headers: { accept: 'application/json' } });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_ISSUER_REPLY_BYTES)
      throw new Error(`its ${what} is over ${MAX_ISSUER_REPLY_BYTES} bytes`);
    chunks.push(chunk);
  }
  if (statusCode !== 200) throw new Error(`it answered HTTP ${statusCode} for its ${what}`);
  const document: unknown = await new Response(Buffer.concat(chunks)).json().catch(() => undefined);
  if (isObject(document)) return document;
  throw new Error(`its ${what} is not a JSON object`);
}

/** Finds the issuer's JSON Web Key Set through its discovery document. No redirect is followed. */
export async function fetchKeySet(issuer: string, dispatcher: Dispatcher): Promise<unknown> {
  const signal = AbortSignal.timeout(DEADLINE_MS);
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  const { issuer: named, jwks_uri: keysUrl }: JsonObject = await fetchObject(
    'discovery document',
    url,
    dispatcher,
    signal,
  );
  if (named !== issuer) throw new Error('its discovery document names another issuer; the two must match exactly');
  if (typeof keysUrl !== 'string' || !isSafeEndpoint(keysUrl, issuer))
    throw new Error('its discovery document has no https jwks_uri');
  return fetchObject('key set', keysUrl, dispatcher, signal);
}
