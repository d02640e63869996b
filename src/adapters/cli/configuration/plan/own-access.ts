import { ADMINISTRATOR } from '../../../../domain/access/roles.js';
import type { Permission } from '../../../../domain/access/permissions.js';
import type { ScopeState, Snapshot } from '../snapshot.js';

export const NOT_FROM_ONESELF = 'apply takes no access from whoever runs it';

/** The access of whoever applies, which no file may take: they could then neither finish the apply nor undo it. */
export class OwnAccess {
  /** What they hold whatever becomes of their other roles. */
  readonly #assured: ReadonlySet<Permission>;
  readonly #permissionsOf: ReadonlyMap<string, readonly Permission[]>;
  readonly #held: ReadonlySet<string>;

  constructor(private readonly tenant: Snapshot) {
    const isAdministrator = tenant.members.some(
      (member) => this.isMine(member) && member.roles.includes(ADMINISTRATOR.name),
    );
    this.#assured = isAdministrator ? ADMINISTRATOR.permissions : new Set();
    this.#permissionsOf = new Map(tenant.roles.map(({ name, permissions }) => [name, permissions]));
    const grants = [tenant, ...tenant.folders].flatMap(({ members, groupMappings }) => [...members, ...groupMappings]);
    this.#held = new Set([...tenant.me.roles, ...grants.flatMap((grant) => (this.isMine(grant) ? grant.roles : []))]);
  }

  isMine(grant: ScopeState['members' | 'groupMappings'][number]): boolean {
    const { id, issuer, groups = [] } = this.tenant.me;
    return 'group' in grant ? grant.issuer === issuer && groups.includes(grant.group) : grant.identityId === id;
  }

  /** Whether a grant that is left with these roles, or with no place in its scope at all, leaves them with less. */
  losesBy(grant: Parameters<OwnAccess['isMine']>[0], remaining: readonly string[] | undefined): boolean {
    if (!this.isMine(grant)) return false;
    if (!remaining && this.#assured.size === 0) return true;
    const kept = (remaining ?? []).flatMap((role) => this.#permissionsOf.get(role) ?? []);
    return grant.roles
      .filter((role) => !remaining?.includes(role))
      .some(
        (role) =>
          (role === ADMINISTRATOR.name && 'identityId' in grant) ||
          this.#misses(this.#permissionsOf.get(role)?.filter((permission) => !kept.includes(permission)) ?? []),
      );
  }

  losesByNarrowing(role: string, lost: readonly Permission[]): boolean {
    return this.#held.has(role) && this.#misses(lost);
  }

  #misses(lost: readonly Permission[]): boolean {
    return lost.some((permission) => !this.#assured.has(permission));
  }
}
