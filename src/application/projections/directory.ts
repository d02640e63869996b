import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Access } from '../../domain/access/access.js';
import { findToken, type Tokens } from '../../domain/access/tokens.js';
import type { TokenHolder } from '../../domain/aggregate.js';
import type { Tenant } from '../../domain/installation/installation.js';
import type { FolderKey } from '../../domain/names.js';
import { DestinationTrails } from '../../domain/remote-agent/destination-trails.js';
import type { Attempt } from '../effects.js';
import { folderJournals, THE_INSTALLATION, type Journals } from '../history/journals.js';

/** A tenant with its live state. */
export interface TenantView extends Tenant {
  /** `organization/tenant` */
  readonly path: string;
  readonly access: Access;
  readonly tokens: Tokens;
  readonly trails: DestinationTrails;
  /** Counts the changes to its access and tokens. What was decided from those holds until it moves. */
  generation: number;
}

/** Whom a token stands for. */
export interface Principal {
  readonly tenant: TenantView;
  readonly actor: TokenHolder;
  /** In milliseconds since 1970. */
  readonly expiresAt: number;
  /** The tenant's generation when the token was last found to stand. */
  stoodAt: number;
  /** A folder in which it was then found that the token may call agents. */
  mayCallIn: FolderKey | undefined;
}

/** What a request must find out across streams: its tenant, and whose token it carries. */
export class Directory {
  readonly #tenants = new Map<string, TenantView>();
  /** Deleted folders too: their agents' moves still decide who owns a task. */
  readonly #tenantOfFolder = new Map<string, TenantView>();
  readonly #principals = new Map<string, Principal>();

  constructor(private readonly journals: Journals) {
    journals.installation.subscribe(({ event, state }) => {
      const tenant = state.tenants.get(event.subject);
      if (tenant) this.#addTenant(tenant);
    });
    journals.access.subscribe(({ key, event }) => {
      const tenant = this.#tenants.get(key);
      if (tenant && event.type === 'FolderCreated') this.#tenantOfFolder.set(event.subject, tenant);
    });
    journals.tokens.subscribe(({ key, event, state }) => {
      const tenant = this.#tenants.get(key);
      const token = findToken(state, event.identityId, event.subject);
      const user = tenant?.access.users.get(event.identityId);
      if (!tenant || !token || !user) return;
      this.#principals.set(token.hash, {
        tenant,
        actor: { kind: 'user', id: user.id, name: user.name, tokenId: token.id, tokenIssuedBy: token.issuedBy },
        expiresAt: token.expiresAt === null ? Infinity : Date.parse(token.expiresAt),
        stoodAt: -1,
        mayCallIn: undefined,
      });
    });
    for (const journal of [journals.access, journals.tokens]) {
      journal.subscribe(({ key }) => {
        const tenant = this.#tenants.get(key);
        if (tenant) tenant.generation++;
      });
    }
    journals.agents.subscribe(({ key, event, state }) => {
      const agent = state.byId.get(event.subject);
      if (agent) this.#tenantOfFolder.get(key)?.trails.record(agent);
    });
  }

  /** Folds every configuration stream, each found through one that was read before it. */
  load(): Attempt<unknown> {
    const { installation, access, tokens } = this.journals;
    const loadFolder = (key: string) =>
      TE.sequenceSeqArray(folderJournals(this.journals).map((journal): Attempt<unknown> => journal.load(key)));
    const loadTenant = (id: string) => TE.flatMap(access.load(id), () => tokens.load(id));
    return pipe(
      installation.load(THE_INSTALLATION),
      TE.flatMap(() => TE.traverseSeqArray(loadTenant)([...this.#tenants.keys()])),
      TE.flatMap(() => TE.traverseSeqArray(loadFolder)([...this.#tenantOfFolder.keys()])),
    );
  }

  /** Revoked tokens are found too: whether one still stands is for the tenant's state to say. */
  principal(tokenHash: string): Principal | undefined {
    return this.#principals.get(tokenHash);
  }

  /** The tenant whose stream has this key: its own id, or the key of a folder that it has or had. */
  tenantOf(key: string): TenantView | undefined {
    return this.#tenants.get(key) ?? this.#tenantOfFolder.get(key);
  }

  #addTenant(tenant: Tenant): void {
    this.#tenants.set(tenant.id, {
      generation: 0,
      ...tenant,
      path: `${tenant.organization}/${tenant.name}`,
      access: this.journals.access.state(tenant.id),
      tokens: this.journals.tokens.state(tenant.id),
      trails: new DestinationTrails(tenant.id),
    });
  }
}
