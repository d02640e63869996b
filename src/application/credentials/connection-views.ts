import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { holds } from '../../domain/access/authorization.js';
import { DISABLED, type Connection } from '../../domain/credentials/connection.js';
import type { Failure } from '../../domain/failure.js';
import { guardAdvice, hostPortOf } from '../../domain/network/guard.js';
import { MASK } from '../../domain/secret.js';
import { CALLBACK_PATH } from '../api/connection-routes.js';
import { describeFailure } from '../api/errors.js';
import type { ReplyOf } from '../api/routes.js';
import { fail, type Attempt } from '../effects.js';
import type { Principal } from '../projections/directory.js';
import type { Services } from '../services.js';
import type { PlacedConnection } from './credential-index.js';
import { inDetail } from './in-detail.js';
import { reentryOf } from './new-values.js';

export type HealthNeeds = 'sealed' | 'grants' | 'connectionTokens';
export type ViewNeeds = HealthNeeds | 'credentialIndex' | 'publicUrl' | 'guardOf';

const NEEDS_AUTHORIZATION: Failure = { type: 'ConnectionNeedsAuthorization' };

const secretsIn = ({ terms, clientSecret }: Connection) => [
  clientSecret?.value,
  'tokenUrl' in terms ? terms.tokenUrl.query : undefined,
];

/** What is known to be wrong with a connection. Finding out asks no token endpoint. */
export function troubleWith(
  { sealed, grants, connectionTokens }: Pick<Services, HealthNeeds>,
  placed: PlacedConnection,
): Attempt<Failure | undefined> {
  const { connection } = placed;
  if (!connection.isEnabled) return TE.right(DISABLED);
  if (reentryOf(sealed, secretsIn(connection)).needsReentry) return TE.right({ type: 'SecretLost' });
  return pipe(
    connection.terms.kind === 'authorization-code' ? grants.isUsable(connection) : TE.right(true),
    TE.map((isUsable) => (isUsable ? connectionTokens.lastFailure(placed) : NEEDS_AUTHORIZATION)),
  );
}

function stateOf(trouble: Failure | undefined): ReplyOf<'getConnection'>['state'] {
  if (trouble === undefined) return 'Ready';
  if (trouble === DISABLED) return 'Disabled';
  return trouble.type === 'ConnectionNeedsAuthorization' ? 'RequiresAuthorization' : 'Failing';
}

function termsView({ publicUrl, guardOf }: Pick<Services, ViewNeeds>, { tenant, connection }: PlacedConnection) {
  const { terms, clientSecret } = connection;
  if (terms.kind === 'integration-service') return terms;
  const url = new URL(terms.tokenUrl.url);
  const warning = `The token URL looks private, so expect it to be refused: ${guardAdvice(hostPortOf(url))}`;
  return {
    ...terms,
    tokenUrl: terms.tokenUrl.url,
    clientSecret: clientSecret && MASK,
    ...(terms.kind === 'authorization-code' && { redirectUri: publicUrl() + CALLBACK_PATH }),
    warnings: guardOf(tenant.path).plainlyRefuses(url) ? [warning] : [],
  };
}

/** A shared connection's addresses are for those who manage or audit it. */
const seesTerms = ({ tenant: { access }, actor }: Principal, { folderKey, connection }: PlacedConnection): boolean =>
  connection.owner === actor.id ||
  holds(access, actor.id, folderKey, 'Connections.Manage') ||
  holds(access, actor.id, folderKey, 'Audit.View');

/** A connection that the caller is known to see, as it now is. */
export function showConnection(
  services: Pick<Services, ViewNeeds>,
  caller: Principal,
  id: string,
): Attempt<ReplyOf<'getConnection'>> {
  const placed = services.credentialIndex.connection(id);
  if (!placed) return fail({ type: 'NotFound', what: 'connection' });
  const { owner, terms, termsSet, clientSecret, authorization, ...plain } = placed.connection;
  const isTrusted = seesTerms(caller, placed);
  return pipe(
    troubleWith(services, placed),
    TE.map((trouble) => ({
      ...plain,
      kind: terms.kind,
      personal: owner !== null,
      state: stateOf(trouble),
      problem: trouble ? describeFailure(isTrusted ? inDetail(trouble) : trouble).message : null,
      warnings: [],
      ...(isTrusted && { ...termsView(services, placed), authorizedBy: authorization?.by ?? null }),
      ...reentryOf(services.sealed, secretsIn(placed.connection)),
    })),
  );
}
