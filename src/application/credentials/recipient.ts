import type { AgentId, FolderKey, RelayId } from '../../domain/names.js';
import { destinationOf, type Destination } from '../../domain/network/destination.js';
import type { Credentials } from '../../domain/remote-agent/agent-credentials.js';
import type { Header } from '../../domain/remote-agent/headers.js';
import type { SealedValues } from '../history/sealed-values.js';
import type { TenantView } from '../projections/directory.js';

/** Headers that go out together. What they resolve to is remembered for as long as this object lives. */
export interface HeaderSet {
  readonly headers: readonly Header[];
  /** One of the assets that they refer to, if they refer to any. */
  readonly firstAsset: string | undefined;
}

/** One destination of one revision of an agent, with the credentials that are configured for it. */
export interface Recipient {
  readonly tenant: TenantView;
  readonly folderKey: FolderKey;
  /** Undefined where callers' own connections play no part. */
  readonly agentId: AgentId | undefined;
  readonly destination: Destination;
  readonly relayId: RelayId | null;
  readonly connection: Credentials['connection'];
  readonly alone: HeaderSet;
  /** Without `Authorization`, so that its value is never opened and its asset never looked up. */
  readonly besideToken: HeaderSet;
  readonly values: Pick<SealedValues, 'open'>;
}

/** An agent, or one that is about to be registered or changed. */
type Addressee = Credentials & Pick<Recipient, 'relayId'> & { readonly id?: AgentId };

const setOf = (headers: readonly Header[]): HeaderSet => ({
  headers,
  firstAsset: headers.find(({ references }) => references)?.references?.assets[0],
});

export const recipientOf = (
  { tenant, folderKey, agent }: Pick<Recipient, 'tenant' | 'folderKey'> & { agent: Addressee },
  origin: string,
  values: Recipient['values'],
): Recipient => ({
  tenant,
  folderKey,
  agentId: agent.id,
  destination: destinationOf(origin, agent.relayId),
  relayId: agent.relayId,
  connection: agent.connection,
  alone: setOf(agent.headers),
  besideToken: setOf(agent.headers.filter(({ name }) => name.toLowerCase() !== 'authorization')),
  values,
});
