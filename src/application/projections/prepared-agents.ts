import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { readCard, type AgentCard } from '../../domain/a2a/card.js';
import { servedCard, type Presentation } from '../../domain/a2a/served-card.js';
import type { Version } from '../../domain/a2a/version.js';
import type { Limits, Timeouts } from '../../domain/limits.js';
import type { FolderKey } from '../../domain/names.js';
import { endpointsOf, type RemoteAgent } from '../../domain/remote-agent/remote-agent.js';
import { remoteAgentUrl } from '../api/agent-urls.js';
import { openAddress } from '../credentials/new-values.js';
import { recipientOf, type Recipient } from '../credentials/recipient.js';
import { sha256, type Attempt } from '../effects.js';
import type { SealedValues } from '../history/sealed-values.js';
import { restingWith } from '../in-slices.js';
import type { Target } from '../ports/upstream.js';

import type { TenantView } from './directory.js';
import { Memo } from './memo.js';

/** An agent, and where it is registered. */
export interface Placed {
  readonly tenant: TenantView;
  readonly folderKey: FolderKey;
  readonly agent: RemoteAgent;
}

export interface Route extends Target {
  readonly version: Version;
  readonly recipient: Recipient;
}

export interface CardBytes {
  readonly version: Version;
  readonly bytes: Buffer;
  readonly etag: string;
}

export const timeoutsOf = (agent: { readonly timeouts?: Partial<Timeouts> }, limits: Limits): Timeouts => ({
  ...limits.timeouts,
  ...agent.timeouts,
});

/** What derives from an agent's events and sealed values. It is worked out on first use, once for each revision. */
export class PreparedAgents {
  readonly routes = new Memo(
    (placed: Placed) => placed.agent,
    (placed) => this.#routes(placed),
  );
  readonly cards = new Memo(
    (placed: Placed) => placed.agent,
    (placed) => this.#cards(placed),
  );

  constructor(
    private readonly sealed: SealedValues,
    private readonly limits: Limits,
    private readonly publicUrl: () => string,
  ) {}

  urlOf({ tenant, folderKey, agent }: Placed): string {
    return remoteAgentUrl(this.publicUrl(), tenant.path, folderKey, agent.slug);
  }

  /** The stored card. It is not kept in memory: calls have no use for it. */
  published({ card: { document, unmasked } }: RemoteAgent): Attempt<AgentCard> {
    return pipe(
      this.sealed.open(unmasked && !this.sealed.isLost(unmasked) ? unmasked : document),
      TE.flatMapEither((text) => readCard(JSON.parse(text.reveal()))),
      TE.tap(({ published }) => restingWith(published)),
    );
  }

  presentation(placed: Placed, card: AgentCard): Presentation {
    const { name, description, pushNotifications, cardUrl, endpointUrl } = placed.agent;
    const hidden = [...card.addresses, ...[cardUrl, endpointUrl].flatMap((address) => address?.url ?? [])];
    return { url: this.urlOf(placed), interfaces: card.endpoints, hidden, name, description, pushNotifications };
  }

  #routes(placed: Placed): Attempt<readonly Route[]> {
    const { tenant, agent } = placed;
    const [timeouts, { relayId }] = [timeoutsOf(agent, this.limits), agent];
    return pipe(
      endpointsOf(agent),
      TE.traverseArray(({ version, address }) =>
        pipe(
          openAddress(this.sealed, address),
          TE.map(({ origin, pathname, search }) => {
            const recipient = recipientOf(placed, origin, this.sealed);
            return { version, tenant: tenant.path, origin, relayId, path: pathname + search, timeouts, recipient };
          }),
        ),
      ),
    );
  }

  /** A 1.0 card can list a 0.3 interface, so there is always one. A 0.3 card has no way to offer 1.0. */
  #cards(placed: Placed): Attempt<readonly CardBytes[]> {
    const bytesOf = (card: AgentCard, version: Version): CardBytes => {
      const bytes = Buffer.from(JSON.stringify(servedCard(card.published, this.presentation(placed, card), version)));
      return { version, bytes, etag: `"${sha256(bytes).slice(0, 32)}"` };
    };
    return TE.flatMap(this.published(placed.agent), (card) =>
      pipe(
        [...new Set(['1.0' as const, ...card.endpoints.map(({ version }) => version)])],
        TE.traverseSeqArray((version) => TE.map(() => bytesOf(card, version))(restingWith(card.published))),
      ),
    );
  }
}
