import type { FastifyPluginAsync } from 'fastify';
import { fillPath } from '../../application/api/route.js';
import { SIGN_IN_PATH, type SignInOption } from '../../application/api/sign-in.js';
import { issuersOf } from '../../application/projections/directory.js';
import type { Services } from '../../application/services.js';
import { tokenEndpoint } from './token-endpoint.js';

/** The routes by which a caller comes to have a token. */
export const identityRoutes: FastifyPluginAsync<{ services: Services }> = async (app, { services }) => {
  await app.register(tokenEndpoint, { services });

  // It reads the settings alone, so a tenant that does not exist looks like one that has no issuer.
  app.get<{ Params: { org: string; tenant: string } }>(
    fillPath(SIGN_IN_PATH, (name) => `:${name}`),
    ({ params }) => ({
      issuers: issuersOf(services.issuers, `${params.org}/${params.tenant}`).flatMap(
        ({ issuer, clientId, scope, resource }): SignInOption[] =>
          clientId === undefined ? [] : [{ issuer, clientId, scope, resource }],
      ),
    }),
  );
};
