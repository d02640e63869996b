import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { FastifyPluginAsync } from 'fastify';
import type { TrustedIssuer } from '../../application/ports/authenticator.js';
import type { Services } from '../../application/services.js';

const BUILT = new URL('../../../dist/console/', import.meta.url);
/** No organization can have this name. The files in it are named for their contents, so they never change. */
const ASSETS = 'console_/';

/** The page loads nothing from elsewhere. It talks to the gateway, and to the issuers that people sign in with. */
function policyFor(issuers: readonly TrustedIssuer[]): string {
  const origins = issuers.flatMap(({ issuer, clientId }) => (clientId === undefined ? [] : new URL(issuer).origin));
  return [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' blob:",
    ["connect-src 'self'", ...new Set(origins)].join(' '),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; ');
}

/** One page and its files. The page keeps its own paths in the URL's fragment, where they meet none of the API's. */
export const consoleRoutes: FastifyPluginAsync<{ services: Services }> = async (app, { services }) => {
  const index = new URL('index.html', BUILT);
  if (!existsSync(index)) return;
  const page = await readFile(index, 'utf8');

  const headers = {
    'content-security-policy': policyFor(services.issuers),
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
  };
  app.addHook('onRequest', (_request, reply, done) => {
    reply.headers(headers);
    done();
  });

  app.get('/', (_request, reply) => {
    // Relative links would break where a proxy serves the page at the public path without its last slash.
    const path = new URL(`${services.publicUrl()}/${ASSETS}`).pathname.replaceAll('&', '&amp;');
    return reply
      .type('text/html; charset=utf-8')
      .header('cache-control', 'no-cache')
      .send(page.replaceAll(`./${ASSETS}`, () => path));
  });

  await app.register(import('@fastify/static'), {
    root: new URL(ASSETS, BUILT),
    prefix: `/${ASSETS}`,
    index: false,
    decorateReply: false,
    preCompressed: true,
    immutable: true,
    maxAge: '365d',
  });
};
