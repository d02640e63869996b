import type { JsonExchange } from '../../application/ports/json-exchange.js';
import { isSafeEndpoint } from '../../domain/access/issuer-url.js';
import { isObject, type JsonObject } from '../../domain/json/parse.js';

/** Errors name the document and the fault, and quote nothing that the issuer sent. */
async function fetchObject(what: string, url: string, exchange: JsonExchange): Promise<JsonObject> {
  const { status, body, problem } = await exchange({ url, headers: {} });
  if (status === 200 && isObject(body)) return body;
  throw new Error(`asked for its ${what}, ${problem}`);
}

/** Finds the issuer's JSON Web Key Set through its discovery document. */
export async function fetchKeySet(issuer: string, exchange: JsonExchange): Promise<unknown> {
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  const { issuer: named, jwks_uri: keysUrl } = await fetchObject('discovery document', url, exchange);
  if (named !== issuer) throw new Error('its discovery document names another issuer; the two must match exactly');
  if (typeof keysUrl !== 'string' || !isSafeEndpoint(keysUrl, issuer))
    throw new Error('its discovery document has no https jwks_uri');
  return fetchObject('key set', keysUrl, exchange);
}
