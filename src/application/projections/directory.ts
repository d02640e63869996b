import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Access } from '../../domain/access/access.js';
import { findToken, type Token, type Tokens } from '../../domain/access/tokens.js';
import type { TokenHolder } from '../../domain/aggregate.js';
import type { Tenant } from '../../domain/installation/installation.js';
import type { FolderKey } from '../../domain/names.js';
import type { Relays } from '../../domain/relay/relay.js';
import { DestinationTrails } from '../../domain/remote-agent/destination-trails.js';
import type { Attempt } from '../effects.js';
import { folderJournals, THE_INSTALLATION, type Journals } from '../history/journals.js';
import type { TrustedIssuer } from '../ports/authenticator.js';

/** A tenant with its live state. */
export interface TenantView extends Tenant {
  /** `organization/tenant` */
  readonly path: string;
  readonly access: Access;
  readonly tokens: Tokens;
  readonly relays: Relays;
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
  /** Such a token has no counterpart among the tenant's own, so only disabling its identity withdraws it. */
  readonly isFromIssuer: boolean;
  /** The tenant's generation when the token was last found to stand. */
  stoodAt: number;
  /** A folder in which it was then found that the token may call agents. */
  mayCallIn: FolderKey | undefined;
}

export const newPrincipal = (
  tenant: TenantView,
  actor: TokenHolder,
  expiresAt: number,
  isFromIssuer: boolean,
): Principal => ({ tenant, actor, expiresAt, isFromIssuer, stoodAt: -1, mayCallIn: undefined });

export const issuersOf = (issuers: readonly TrustedIssuer[], tenantPath: string): TrustedIssuer[] =>
  issuers.filter(({ tenants }) => tenants.includes(tenantPath));

export const isBound = (issuers: readonly TrustedIssuer[], issuer: string, { path }: TenantView): boolean =>
  issuersOf(issuers, path).some((each) => each.issuer === issuer);

/** What a request must find out across streams: its tenant, and whose token it carries. */
export class Directory {
  readonly #tenants = new Map<string, TenantView>();
  /** Deleted folders too: their agents' moves still decide who owns a task. */
  readonly #tenantOfFolder = new Map<string, TenantView>();
  readonly #principals = new Map<string, Principal>();
  /** Kept apart, so that a client secret never works as a bearer token. */
  readonly #clients = new Map<string, Principal>();

  constructor(
    private readonly journals: Journals,
    private readonly issuers: readonly TrustedIssuer[] = [],
  ) {
    journals.installation.subscribe(({ event, state }) => {
      const tenant = state.tenants.get(event.subject);
      if (tenant) this.#addTenant(tenant);
    });
    journals.access.subscribe(({ key, event, envelope }) => {
      const tenant = this.#tenants.get(key);
      if (tenant && event.type === 'FolderCreated') this.#tenantOfFolder.set(event.subject, tenant);
      // Where several nodes write, a token can be read before its holder is.
      const identity = envelope.entity.revision === 1 && tenant?.access.users.get(event.subject);
      if (tenant && identity)
        for (const token of tenant.tokens.byHolder.get(identity.id)?.values() ?? []) this.#addToken(tenant, token);
    });
    journals.tokens.subscribe(({ key, event, state }) => {
      const tenant = this.#tenants.get(key);
      const token = findToken(state, event.identityId, event.subject);
      if (tenant && token) this.#addToken(tenant, token);
    });
    for (const journal of [journals.access, journals.tokens]) {
      journal.subscribe(({ key }) => {
        const tenant = this.#tenants.get(key);
        if (tenant) tenant.generation++;
      });
    }
    journals.agents.subscribe(({ key, event, state }) => {
      const agent = state.byId.get(event.subject);
      if (agent && ('card' in event || 'endpointUrl' in event || 'relayId' in event))
        this.#tenantOfFolder.get(key)?.trails.record(agent);
    });
  }

  /** Folds every configuration stream, each found through one that was read before it. */
  load(): Attempt<unknown> {
    const { installation, access, tokens, erasures, relays } = this.journals;
    const loadFolder = (key: string) =>
      TE.sequenceSeqArray(folderJournals(this.journals).map((journal): Attempt<unknown> => journal.load(key)));
    const loadTenant = (id: string) =>
      TE.sequenceSeqArray([access, tokens, erasures, relays].map((journal): Attempt<unknown> => journal.load(id)));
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

  /** The same for a client secret. */
  client(secretHash: string): Principal | undefined {
    return this.#clients.get(secretHash);
  }

  /** The tenant whose stream has this key: its own id, or the key of a folder that it has or had. */
  tenantOf(key: string): TenantView | undefined {
    return this.#tenants.get(key) ?? this.#tenantOfFolder.get(key);
  }

  #addToken(tenant: TenantView, token: Token): void {
    const holder = tenant.access.users.get(token.identityId);
    // An issuer that the operator no longer trusts takes its users' personal tokens with it.
    if (!holder || (holder.external && !isBound(this.issuers, holder.external.issuer, tenant))) return;
    const { kind, id, name } = holder;
    const actor = { kind, id, name, tokenId: token.id, tokenIssuedBy: token.issuedBy };
    const expiresAt = token.expiresAt === null ? Infinity : Date.parse(token.expiresAt);
    const byHash = token.kind === 'token' ? this.#principals : this.#clients;
    byHash.set(token.hash, newPrincipal(tenant, actor, expiresAt, false));
  }

  #addTenant(tenant: Tenant): void {
    this.#tenants.set(tenant.id, {
      generation: 0,
      ...tenant,
      path: `${tenant.organization}/${tenant.name}`,
      access: this.journals.access.state(tenant.id),
      tokens: this.journals.tokens.state(tenant.id),
      relays: this.journals.relays.state(tenant.id),
      trails: new DestinationTrails(tenant.id),
    });
  }
}
