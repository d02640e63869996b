import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { grantsIn, tenantAccess, type Access, type Scope } from '../../domain/access/access.js';
import { scopeOf, type Where } from '../access/members.js';
import { mappingView, memberView } from '../access/views.js';
import type { Moment } from '../api/as-of.js';
import type { Services } from '../services.js';
import type { Caller } from '../use-case.js';
import { bothSides, comparison, type Span } from './comparison.js';
import { differences } from './difference.js';
import { accessAt } from './time-travel.js';

/** Taken at once, since the access may be the live one. */
function membershipIn(access: Access, scope: Scope, revision: number) {
  const grants = grantsIn(access, scope);
  if (!grants) return undefined;
  const members = new Map(grants.members.values().map((member) => [member.identityId, member]));
  return { access, revision, members, groups: grants.mappings.values().map((each) => mappingView(access, each)) };
}
type Membership = ReturnType<typeof membershipIn>;

/** An issuer's users may share a name, so each goes by its id as well. Members whom `other` has alike are left out. */
function rolesByHolder(membership: Membership, other: Membership): Record<string, string[]> {
  if (!membership) return {};
  const members = [...membership.members.values()]
    .filter(({ identityId, roleIds }) => roleIds.join() !== other?.members.get(identityId)?.roleIds.join())
    .map((member) => memberView(membership.access, member));
  return Object.fromEntries([
    ...members.map(({ name, identityId, roles }) => [`member ${name} (${identityId})`, roles] as const),
    ...membership.groups.map(({ group, issuer, roles }) => [`group ${group} (${issuer})`, roles] as const),
  ]);
}

/** It serves two routes: one for a folder, and one for the whole tenant. */
export const compareMembers =
  (services: Pick<Services, 'archive'>) =>
  ({ tenant }: Caller, request: Where & { readonly query: Span }) => {
    const scope = scopeOf(request);
    const timeline = services.archive.timelineOf(tenantAccess, tenant.id);
    const revisionAt = (moment?: Moment) => timeline.revisionAt(timeline.memberships.get(scope) ?? [], moment);
    const membershipAt = (moment?: Moment) =>
      pipe(
        accessAt(services, tenant.id, scope, moment),
        TE.map((access) => membershipIn(access, scope, revisionAt(moment))),
      );
    return pipe(
      bothSides(request.query, membershipAt),
      TE.map(([before, after]) =>
        comparison(before, after, differences(rolesByHolder(before, after), rolesByHolder(after, before))),
      ),
    );
  };
