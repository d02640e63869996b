import * as E from 'fp-ts/lib/Either.js';
import { canEnter, holds } from '../../domain/access/authorization.js';
import { sendableConnection, type ConnectionUse } from '../../domain/credentials/connection.js';
import { connectionUnavailable } from '../../domain/credentials/failures.js';
import type { Failure } from '../../domain/failure.js';
import type { FolderKey, IdentityId } from '../../domain/names.js';
import { originOf } from '../../domain/network/address.js';
import type { Endpoint } from '../../domain/remote-agent/remote-agent.js';
import { attachmentOf } from '../../domain/remote-agent/user-connections.js';
import type { Trace } from '../ports/trace-store.js';
import type { HeaderList } from '../ports/upstream.js';
import type { Principal } from '../projections/directory.js';
import type { Soon } from '../projections/memo.js';
import type { Placed } from '../projections/prepared-agents.js';
import type { Services } from '../services.js';
import type { BearerToken } from './connection-tokens.js';
import type { PlacedConnection } from './credential-index.js';
import type { HeaderResolver, ResolvedHeaders } from './header-resolver.js';
import { recipientOf, type HeaderSet, type Recipient } from './recipient.js';

/** Which credentials one request gets. Making the choice takes no I/O. */
export interface Choice {
  readonly recipient: Recipient;
  readonly set: HeaderSet;
  readonly connection: PlacedConnection | undefined;
  readonly isOwn: boolean;
}

export interface Credential {
  readonly source: NonNullable<Trace['credential']>;
  readonly headers: Readonly<HeaderList>;
  readonly token?: BearerToken;
}

type Outcome<A> = E.Either<Failure, A>;

function combine(
  { isOwn }: Choice,
  resolved: Outcome<ResolvedHeaders>,
  token: Outcome<BearerToken>,
): Outcome<Credential> {
  if (E.isLeft(token)) return token;
  if (E.isLeft(resolved)) return resolved;
  const headers = [...resolved.right.headers, 'authorization', token.right.header.reveal()];
  return E.right({ source: isOwn ? 'own-connection' : 'default-connection', headers, token: token.right });
}

/**
 * Authenticates the second hop, for calls and card fetches alike: with the caller's own connection, else the agent's
 * default one, else its headers alone. A connection that is chosen and broken fails; nothing stands in for it.
 */
export class CredentialSupply {
  /** Where each token was last found to have Assets.View, and at which generation of its tenant. */
  readonly #readsAssets = new WeakMap<Principal, { readonly folderKey: FolderKey; readonly generation: number }>();

  constructor(
    private readonly headers: HeaderResolver,
    private readonly services: Pick<Services, 'journals' | 'credentialIndex' | 'connectionTokens'>,
  ) {}

  choose(principal: Principal, recipient: Recipient): Outcome<Choice> {
    const own = this.ownConnection(principal.actor.id, recipient);
    const use = own ?? recipient.connection;
    const found = use && this.sendable(use, recipient, own && principal.actor.id);
    if (found && E.isLeft(found)) return found;

    const set = found ? recipient.besideToken : recipient.alone;
    if (set.firstAsset !== undefined && !this.#mayReadAssets(principal, recipient.folderKey)) {
      return E.left({ type: 'AssetForbidden', asset: set.firstAsset });
    }
    return E.right({ recipient, set, connection: found?.right, isOwn: own !== undefined });
  }

  obtain(choice: Choice): Soon<Credential> {
    const resolved = this.headers.get(choice.recipient, choice.set);
    if (!choice.connection) return resolved;
    const token = this.services.connectionTokens.get(choice.connection);
    if (!(resolved instanceof Promise) && !(token instanceof Promise)) return combine(choice, resolved, token);
    return Promise.all([resolved, token]).then((both) => combine(choice, ...both));
  }

  /** Why a call that is under way with this choice must end, now that the agent is as `placed` says. */
  withdrawal(principal: Principal, choice: Choice, placed: Placed, { address }: Endpoint): Failure | undefined {
    const used = choice.connection?.connection.id;
    if (used === undefined && choice.set.firstAsset === undefined) return undefined;

    const recipient = recipientOf(placed, originOf(address), choice.recipient.values);
    const use = choice.isOwn ? this.ownConnection(principal.actor.id, recipient) : recipient.connection;
    if (used !== undefined && use?.id !== used) return connectionUnavailable('it has been detached from the agent');
    // A caller who has attached a connection since is still using the default one.
    const again = this.choose(principal, choice.isOwn ? recipient : { ...recipient, agentId: undefined });
    const verdict = E.flatMap(again, ({ set }) => this.headers.permit(recipient, set));
    return E.isLeft(verdict) ? verdict.left : undefined;
  }

  ownConnection(who: IdentityId, { folderKey, agentId }: Recipient): ConnectionUse | undefined {
    return agentId && attachmentOf(this.services.journals.agents.state(folderKey), agentId, who)?.connection;
  }

  /** `attachedBy` is undefined for the agent's default connection. */
  sendable(use: ConnectionUse, recipient: Recipient, attachedBy: IdentityId | undefined): Outcome<PlacedConnection> {
    const { credentialIndex } = this.services;
    const placed = credentialIndex.connection(use.id);
    if (placed?.tenant !== recipient.tenant) return E.left(connectionUnavailable(credentialIndex.whyGone(use.id)));
    const { tenant, folderKey, connection } = placed;
    if (connection.owner !== null && connection.owner !== attachedBy) return E.left({ type: 'ConnectionIsPersonal' });
    if (attachedBy && folderKey !== recipient.folderKey && !canEnter(tenant.access, attachedBy, folderKey)) {
      return E.left(connectionUnavailable('you no longer have access to its folder'));
    }
    const verdict = sendableConnection(connection, use, recipient.destination);
    return E.isLeft(verdict) ? verdict : E.right(placed);
  }

  #mayReadAssets(principal: Principal, folderKey: FolderKey): boolean {
    const { access, generation } = principal.tenant;
    const known = this.#readsAssets.get(principal);
    if (known?.generation === generation && known.folderKey === folderKey) return true;
    if (!holds(access, principal.actor.id, folderKey, 'Assets.View')) return false;
    this.#readsAssets.set(principal, { folderKey, generation });
    return true;
  }
}
