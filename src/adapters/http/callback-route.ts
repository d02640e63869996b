import type { FastifyInstance, FastifyReply } from 'fastify';
import { isLeft } from 'fp-ts/lib/Either.js';
import { CALLBACK_PATH, CONSOLE_RETURN_PATH, RETURN_PATH } from '../../application/api/connection-routes.js';
import { describeFailure } from '../../application/api/errors.js';
import type { Services } from '../../application/services.js';
import { newTraceId } from '../../application/traces/trace-context.js';
import { logIfOurs } from './answers.js';

/** The URL holds an authorization code and the page a proof, so neither may be kept, framed or passed on. */
const LOCKED = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'; form-action 'none'; base-uri 'none'; sandbox",
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

/** Plain text, and none of it from the request, so there is nothing that could become markup. */
const page = (reply: FastifyReply, status: number, ...paragraphs: string[]) =>
  reply
    .code(status)
    .type('text/plain; charset=utf-8')
    .send(`${paragraphs.join('\n\n')}\n`);

const single = (value: unknown): string | undefined => (typeof value === 'string' && value !== '' ? value : undefined);

/** Where a provider sends the browser after someone has been asked to authorize a connection. */
export function callbackRoute(app: FastifyInstance, { authorizationLinks, log, publicUrl }: Services): void {
  // A link works once, so a HEAD from something that previews links must not use it up.
  app.get<{ Querystring: Record<string, unknown> }>(
    CALLBACK_PATH,
    { exposeHeadRoute: false },
    async ({ query }, reply) => {
      reply.headers(LOCKED);
      const outcome = await authorizationLinks.receive(single(query.state) ?? '', single(query.code))();
      if (isLeft(outcome)) {
        logIfOurs(log, outcome.left, newTraceId());
        const { status, message } = describeFailure(outcome.left);
        return page(reply, status, message);
      }

      const { proof, returnTo } = outcome.right;
      if (returnTo !== undefined) {
        const place =
          returnTo === 'console'
            ? `${publicUrl()}/#${CONSOLE_RETURN_PATH}`
            : `http://127.0.0.1:${returnTo}${RETURN_PATH}`;
        return reply.redirect(`${place}?${proof ? `proof=${proof}` : 'refused'}`, 303);
      }
      if (!proof)
        return page(reply, 400, 'The provider did not grant access, and nothing has changed. Ask for a new link.');
      return page(
        reply,
        200,
        'To finish, enter this proof where you asked Gatehouse for the link:',
        proof,
        'If someone else sent you the link, close this page and give the proof to nobody. It would let them act as you.',
      );
    },
  );
}
