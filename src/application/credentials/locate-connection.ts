import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import { authorize, canEnter } from '../../domain/access/authorization.js';
import { isVisibleTo, type Connection } from '../../domain/credentials/connection.js';
import type { Failure } from '../../domain/failure.js';
import type { FolderKey } from '../../domain/names.js';
import { MAY_READ_CONNECTIONS } from '../api/connection-routes.js';
import type { Principal } from '../projections/directory.js';
import type { Services } from '../services.js';
import type { Caller } from '../use-case.js';
import type { PlacedConnection } from './credential-index.js';

type Needs = Pick<Services, 'credentialIndex'>;
type Outcome = E.Either<Failure, PlacedConnection>;

/** One that the caller may not see gets the answer that a missing one does. */
export function findConnection(
  { credentialIndex }: Needs,
  { tenant, actor }: Principal,
  { connectionId, folderKey }: { readonly connectionId: string; readonly folderKey?: FolderKey },
): Outcome {
  const placed = credentialIndex.connection(connectionId);
  const isSeen =
    placed?.tenant === tenant &&
    (folderKey ?? placed.folderKey) === placed.folderKey &&
    isVisibleTo(placed.connection, actor.id) &&
    E.isRight(authorize(tenant.access, actor.id, placed.folderKey, MAY_READ_CONNECTIONS));
  return isSeen ? E.right(placed) : E.left({ type: 'NotFound', what: 'connection' });
}

export const requireSharedConnection = (services: Needs, caller: Principal, connectionId: string): Outcome =>
  pipe(
    findConnection(services, caller, { connectionId }),
    E.filterOrElse(
      ({ connection }) => connection.owner === null,
      (): Failure => ({ type: 'ConnectionIsPersonal' }),
    ),
  );

/** The caller as the author of a change to a connection with this owner: a shared one takes Connections.Manage too. */
export function stewardOf(caller: Caller, folderKey: FolderKey, owner: Connection['owner']) {
  const needs = owner === null ? (['Connections.Manage'] as const) : [];
  const isStillAllowed = (): E.Either<Failure, void> =>
    E.flatMap(caller.isStillAllowed?.() ?? E.right(undefined), () =>
      authorize(caller.tenant.access, caller.actor.id, folderKey, needs),
    );
  return E.as(isStillAllowed(), { ...caller, isStillAllowed });
}

export const findToChange = (services: Needs, caller: Caller, params: Parameters<typeof findConnection>[2]) =>
  pipe(
    findConnection(services, caller, params),
    E.bindTo('placed'),
    E.bind('author', ({ placed }) => stewardOf(caller, placed.folderKey, placed.connection.owner)),
  );

/** Those who manage a folder's connections may also remove the personal one of someone who has left, or is disabled. */
export function authorOfRemoval(
  services: Needs,
  caller: Caller,
  params: { connectionId: string; folderKey: FolderKey },
) {
  const { access } = caller.tenant;
  const placed = services.credentialIndex.connection(params.connectionId);
  const owner = placed?.folderKey === params.folderKey ? placed.connection.owner : null;
  const isAbandoned =
    owner !== null && !(access.users.get(owner)?.isActive && canEnter(access, owner, params.folderKey));
  const manager = stewardOf(caller, params.folderKey, null);
  return isAbandoned && E.isRight(manager)
    ? manager
    : E.map(({ author }: { author: Caller }) => author)(findToChange(services, caller, params));
}
