import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { mayEntrust, recordAuthorization } from '../../domain/credentials/connection-decisions.js';
import { folderConnections } from '../../domain/credentials/connection.js';
import { invalidInput } from '../../domain/failure.js';
import { CALLBACK_PATH } from '../api/connection-routes.js';
import { fail, instantOf } from '../effects.js';
import type { UseCase } from '../use-case.js';
import { showConnection, type ViewNeeds } from './connection-views.js';
import { inDetail } from './in-detail.js';
import { findToChange } from './locate-connection.js';

const findToAuthorize = (...where: Parameters<typeof findToChange>) =>
  pipe(
    findToChange(...where),
    E.bind('terms', ({ placed: { connection } }) =>
      connection.terms.kind === 'authorization-code'
        ? E.right(connection.terms)
        : E.left(invalidInput('only a connection of kind authorization-code is authorized in a browser')),
    ),
    TE.fromEither,
  );

export const startAuthorization: UseCase<
  'startAuthorization',
  'credentialIndex' | 'authorizationLinks' | 'publicUrl'
> =
  (services) =>
  (caller, { params, body: { returnPort, returnToConsole, confirmOrigin } }) => {
    if (returnToConsole && returnPort) return fail(invalidInput('give returnPort or returnToConsole, and not both'));
    const returnTo = returnToConsole ? 'console' : returnPort;
    const redirectUri = services.publicUrl() + CALLBACK_PATH;
    return pipe(
      findToAuthorize(services, caller, params),
      TE.tapEither(({ placed }) => mayEntrust(placed.connection, caller.actor.id, confirmOrigin)),
      TE.bind('link', ({ placed }) =>
        services.authorizationLinks.issue(placed.connection, { askedBy: caller.actor.id, redirectUri, returnTo }),
      ),
      TE.map(({ terms: { authorizationUrl, clientId, scope, audience }, link }) => {
        const url = new URL(authorizationUrl);
        const parameters = {
          response_type: 'code',
          client_id: clientId,
          redirect_uri: redirectUri,
          scope,
          audience,
          state: link.state,
          code_challenge: link.challenge,
          code_challenge_method: 'S256',
        };
        for (const [name, value] of Object.entries(parameters)) if (value !== null) url.searchParams.set(name, value);
        return { authorizationUrl: url.href, expiresAt: instantOf(link.expiresAt) };
      }),
    );
  };

export const finishAuthorization: UseCase<'finishAuthorization', ViewNeeds | 'journals' | 'authorizationLinks'> =
  (services) =>
  (caller, { params, body: { proof } }) =>
    pipe(
      findToAuthorize(services, caller, params),
      TE.bind('link', ({ placed }) =>
        services.authorizationLinks.spend(placed.connection, caller.actor.id, proof.trim()),
      ),
      TE.bind('grantId', ({ placed, terms, link }) =>
        services.grants.redeem(placed, terms, {
          grant_type: 'authorization_code',
          code: link.returned?.code ?? null,
          redirect_uri: link.redirectUri,
          code_verifier: link.verifier,
        }),
      ),
      TE.mapError(inDetail),
      TE.flatMap(({ placed: { folderKey, connection }, author, grantId }) => {
        const decision = recordAuthorization(grantId, caller.actor.id, connection.terms);
        return services.journals.connections.execute(folderKey, author, folderConnections.on(connection.id, decision));
      }),
      TE.flatMap(() => showConnection(services, caller, params.connectionId)),
    );
