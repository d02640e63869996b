import { right } from 'fp-ts/lib/Either.js';
import type { Decision } from '../aggregate.js';
import { nameKey, type IdentityId, type Name } from '../names.js';
import type { Access, AccessEvent, Member } from './access.js';
import { ADMINISTRATOR, type Role } from './roles.js';

/** No change may leave a tenant without an enabled, directly assigned administrator who is a person. */
export function isLastAdministrator({ members, users }: Access, identityId: IdentityId): boolean {
  const counts = (member: Member | undefined): boolean => {
    const identity = member?.roleIds.includes(ADMINISTRATOR.id) ? users.get(member.identityId) : undefined;
    return identity?.kind === 'user' && identity.isActive;
  };
  return counts(members.get(identityId)) && !members.some((other) => other.identityId !== identityId && counts(other));
}

/** Makes sure that a user of our own by this name exists, is enabled and holds these roles. It is safe to repeat. */
export const appointAdministrator =
  (name: Name, idIfNew: IdentityId, roles: readonly Role[]): Decision<Access, AccessEvent> =>
  ({ users, userNames, members }) => {
    const subject = userNames.get(nameKey(name)) ?? idIfNew;
    const user = users.get(subject);
    const held = members.get(subject)?.roleIds ?? [];
    const missing = roles.map(({ id }) => id).filter((id) => !held.includes(id));

    const events: AccessEvent[] = [];
    if (!user) events.push({ type: 'UserCreated', subject, name });
    else if (!user.isActive) events.push({ type: 'UserEnabled', subject });
    if (missing.length > 0)
      events.push({ type: 'RolesAssigned', subject, scope: 'tenant', roleIds: [...held, ...missing] });
    return right(events);
  };
