import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type * as t from 'io-ts';
import { scalar } from '../codec.js';
import type { Failure } from '../failure.js';
import { AgentId, nameKey, type IdentityId, type Name } from '../names.js';
import type { Address } from '../network/address.js';
import type { Destination } from '../network/destination.js';
import type { Sealed } from '../secret.js';
import { approvalFor, covers, type Approval } from './approval.js';
import { connectionUnavailable } from './failures.js';
import { registerOf, type Entry, type Sets } from '../register.js';

export type ConnectionId = string & t.Brand<'ConnectionId'>;
export const ConnectionId = scalar('a GUID', { type: 'string', format: 'uuid' }, (input) =>
  AgentId.is(input) ? (input.toLowerCase() as ConnectionId) : undefined,
);

export const CONNECTION_KINDS = ['client-credentials', 'authorization-code', 'integration-service'] as const;

export interface OAuthClient {
  readonly tokenUrl: Address;
  readonly clientId: string;
  /** Whether the client secret goes in an `Authorization: Basic` header, or in the form. */
  readonly clientAuthentication: 'basic' | 'post';
  readonly scope: string | null;
  readonly audience: string | null;
}

/** Which tokens a connection asks for, and whom. */
export type Terms =
  | ({ readonly kind: 'client-credentials' } & OAuthClient)
  | ({ readonly kind: 'authorization-code'; readonly authorizationUrl: string } & OAuthClient)
  | { readonly kind: 'integration-service'; readonly externalId: string };

export interface Connection extends Entry {
  readonly id: ConnectionId;
  readonly name: Name;
  /** Null for one that is shared in its folder. */
  readonly owner: IdentityId | null;
  readonly isEnabled: boolean;
  readonly terms: Terms;
  /** Who last changed the terms, and so knows the query of the token URL. */
  readonly termsSet: { readonly by: IdentityId; readonly heldSecretsSend: boolean };
  readonly clientSecret: { readonly value: Sealed; readonly setBy: IdentityId } | null;
  /** Who last consented at the provider. The tokens that this gave are stored apart, and bound to `grantId`. */
  readonly authorization: { readonly grantId: string; readonly by: IdentityId } | null;
}

export type ConnectionEvent =
  | Sets<'ConnectionCreated', Connection, Exclude<keyof Connection, keyof Entry>>
  | Sets<'ConnectionRenamed', Connection, 'name'>
  | Sets<'ConnectionReconfigured', Connection, 'terms' | 'termsSet' | 'clientSecret' | 'authorization'>
  | Sets<'ConnectionSecretChanged', Connection, 'clientSecret'>
  | Sets<'ConnectionAuthorized', Connection, 'authorization'>
  | Sets<'ConnectionEnabled' | 'ConnectionDisabled', Connection, 'isEnabled'>
  | Sets<'ConnectionRemoved', Connection, never>;

export const folderConnections = registerOf<Connection, ConnectionEvent>({
  what: 'connection',
  schemaVersions: {
    ConnectionCreated: 1,
    ConnectionRenamed: 1,
    ConnectionReconfigured: 1,
    ConnectionSecretChanged: 1,
    ConnectionAuthorized: 1,
    ConnectionEnabled: 1,
    ConnectionDisabled: 1,
    ConnectionRemoved: 1,
  },
  removal: 'ConnectionRemoved',
  // Each owner has names of their own, so that a clash reveals nobody's personal connection.
  keyOf: ({ owner, name }) => `${owner ?? ''}/${nameKey(name)}`,
});

export const isVisibleTo = ({ owner }: Connection, who: IdentityId): boolean => owner === null || owner === who;

/** Who could get the connection's tokens without the gateway. It takes the operator's credential to get an external one's. */
export function keeperOf({ owner, authorization, clientSecret, terms, termsSet }: Connection): IdentityId | undefined {
  if (terms.kind === 'integration-service') return undefined;
  const knowsQuery = !terms.tokenUrl.query || termsSet.by === clientSecret?.setBy;
  return owner ?? authorization?.by ?? (knowsQuery ? clientSecret?.setBy : undefined);
}

/** A connection as an agent's default, or as one caller's own. */
export interface ConnectionUse {
  readonly id: ConnectionId;
  readonly approvals: readonly Approval[];
}

export const DISABLED = connectionUnavailable('it is disabled');

/** The connection, if its token may go to this destination. */
export function sendableConnection(
  connection: Connection,
  { approvals }: ConnectionUse,
  destination: Destination,
): Either<Failure, Connection> {
  if (!connection.isEnabled) return left(DISABLED);
  if (connection.terms.kind === 'authorization-code' && !connection.authorization) {
    return left({ type: 'ConnectionNeedsAuthorization' });
  }
  return covers(approvalFor(approvals, destination), keeperOf(connection))
    ? right(connection)
    : left({ type: 'SecretNotApproved', connection: connection.id });
}
