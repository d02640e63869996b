import type { JsonReply } from '../../application/ports/json-exchange.js';
import type { TokenResult } from '../../application/ports/token-endpoint.js';
import { isObject, type JsonObject } from '../../domain/json/parse.js';
import { Secret } from '../../domain/secret.js';

/** Only these are repeated. Any other text from the server could echo a secret. */
const ERROR_CODES = [
  'invalid_request',
  'invalid_client',
  'invalid_grant',
  'invalid_scope',
  'invalid_target',
  'unauthorized_client',
  'unsupported_grant_type',
  'access_denied',
  'interaction_required',
  'temporarily_unavailable',
];
const GRANT_IS_GONE = ['invalid_grant', 'interaction_required'];

type Reply =
  | Extract<TokenResult, { outcome: 'issued' }>
  /** `what` completes a sentence about the endpoint. */
  | { readonly outcome: 'grantRefused' | 'failed'; readonly what: string };

const secretIn = (value: unknown): Secret | undefined =>
  typeof value === 'string' && value !== '' ? new Secret(value) : undefined;

/** Some servers give the number as text. */
function secondsIn(value: unknown): number | undefined {
  const seconds = typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;
  return typeof seconds === 'number' ? Math.max(0, Math.min(seconds, 2 ** 31)) : undefined;
}

export function readTokenReply({ status, body }: JsonReply): Reply {
  if (status === undefined) return { outcome: 'failed', what: 'gave a reply that is too large' };
  const fields: JsonObject = isObject(body) ? body : {};
  const { access_token, refresh_token, expires_in, token_type, error } = fields;
  const type = token_type ?? 'bearer';
  const accessToken = status < 300 ? secretIn(access_token) : undefined;
  if (!accessToken) {
    const code = ERROR_CODES.find((each) => each === error);
    const outcome = status < 500 && GRANT_IS_GONE.includes(code ?? '') ? 'grantRefused' : 'failed';
    return { outcome, what: `answered HTTP ${status} ${code ? `with ${code}` : 'without a token'}` };
  }
  if (typeof type !== 'string' || type.toLowerCase() !== 'bearer') {
    return { outcome: 'failed', what: 'issued a token that is not a bearer token' };
  }
  return {
    outcome: 'issued',
    accessToken,
    refreshToken: secretIn(refresh_token),
    expiresInSeconds: secondsIn(expires_in),
  };
}
