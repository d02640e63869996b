import { unescape } from 'node:querystring';
import type { FastifyError, FastifyPluginCallback, FastifyReply } from 'fastify';
import { isLeft, left, right, type Either } from 'fp-ts/lib/Either.js';
import { exchangeSecret, type ClientCredentials } from '../../application/access/client-credentials.js';
import { TOKEN_PATH } from '../../application/api/sign-in.js';
import type { Services } from '../../application/services.js';
import { newTraceId } from '../../application/traces/trace-context.js';
import { Secret } from '../../domain/secret.js';
import { sendProblem } from './answers.js';

const FORM = 'application/x-www-form-urlencoded';
const MAX_FORM_BYTES = 8192;

/** An error as section 5.2 of RFC 6749 has it. */
interface OAuthError {
  readonly error: 'invalid_request' | 'invalid_client' | 'unsupported_grant_type';
  readonly error_description: string;
}

const refusal = (error: OAuthError['error'], description: string): OAuthError => ({
  error,
  error_description: description,
});

/** Each half is form-encoded before the two are joined. */
function readBasic(authorization: string): string[] {
  const encoded = /^basic +(\S+)$/i.exec(authorization)?.[1] ?? '';
  const halves = /^([^:]*):(.*)$/s.exec(Buffer.from(encoded, 'base64').toString())?.slice(1) ?? [];
  return halves.map((half) => unescape(half.replaceAll('+', ' ')));
}

/** A scope is accepted and ignored: what an application may do follows from its roles alone. */
function readRequest(form: URLSearchParams, authorization = ''): Either<OAuthError, ClientCredentials> {
  const repeated = ['grant_type', 'client_id', 'client_secret'].find((name) => form.getAll(name).length > 1);
  if (repeated) return left(refusal('invalid_request', `Give ${repeated} only once.`));

  const [grant, formId, formSecret] = [form.get('grant_type'), form.get('client_id'), form.get('client_secret')];
  if (!grant) return left(refusal('invalid_request', 'The body must have grant_type=client_credentials.'));
  if (grant !== 'client_credentials')
    return left(refusal('unsupported_grant_type', 'The only grant_type here is client_credentials.'));

  const basic = readBasic(authorization);
  if (basic.length > 0 && (formSecret || (formId && formId !== basic[0])))
    return left(refusal('invalid_request', 'Give the credentials in the Authorization header or the body, not both.'));
  const [clientId = formId, clientSecret = formSecret] = basic;
  if (clientId && clientSecret) return right({ clientId, clientSecret: new Secret(clientSecret) });
  return left(refusal('invalid_client', 'Give client_id and client_secret in the body, or as Basic authentication.'));
}

/** The client-credentials grant of RFC 6749. */
export const tokenEndpoint: FastifyPluginCallback<{ services: Services }> = (app, { services }, done) => {
  const refuse = (reply: FastifyReply, body: OAuthError, status = 400) => {
    services.traces.unauthenticated++;
    if (body.error !== 'invalid_client') return reply.code(status).send(body);
    return reply.code(401).header('www-authenticate', 'Basic realm="gatehouse"').send(body);
  };

  app.addHook('onRequest', (_, reply, next) => {
    reply.headers({ 'cache-control': 'no-store', pragma: 'no-cache' });
    next();
  });
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<string>(FORM, { parseAs: 'string', bodyLimit: MAX_FORM_BYTES }, (_, text, parsed) =>
    parsed(null, new URLSearchParams(text.trim())),
  );
  app.setErrorHandler((error: FastifyError, _, reply) => {
    const { statusCode = 500 } = error;
    if (statusCode >= 500) throw error;
    const expected = `The body must be ${FORM}, of at most ${MAX_FORM_BYTES} bytes.`;
    return refuse(reply, refusal('invalid_request', expected), statusCode === 413 ? 413 : 400);
  });

  app.post<{ Body: URLSearchParams | undefined }>(TOKEN_PATH, async ({ body, headers }, reply) => {
    const credentials = readRequest(body ?? new URLSearchParams(), headers.authorization);
    if (isLeft(credentials)) return refuse(reply, credentials.left);
    const behind = await services.node.catchingUp();
    if (behind) return sendProblem(reply.hijack().raw, behind, newTraceId());
    const issued = await exchangeSecret(services, credentials.right);
    if (isLeft(issued)) return refuse(reply, refusal('invalid_client', issued.left));
    const { token, expiresInSeconds } = issued.right;
    return { access_token: token.reveal(), token_type: 'Bearer', expires_in: expiresInSeconds };
  });
  done();
};
