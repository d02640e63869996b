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

/** An issuer's users may share a name, so each goes by its id as well. */
function rolesByHolder(access: Access, scope: Scope): Record<string, string[]> {
  const grants = grantsIn(access, scope);
  const members = (grants?.members.values() ?? []).map((member) => memberView(access, member));
  const groups = (grants?.mappings.values() ?? []).map((mapping) => mappingView(access, mapping));
  return Object.fromEntries([
    ...members.map(({ name, identityId, roles }) => [`member ${name} (${identityId})`, roles] as const),
    ...groups.map(({ group, issuer, roles }) => [`group ${group} (${issuer})`, roles] as const),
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
        TE.map(
          (access) => grantsIn(access, scope) && { revision: revisionAt(moment), roles: rolesByHolder(access, scope) },
        ),
      );
    return pipe(
      bothSides(request.query, membershipAt),
      TE.map(([before, after]) => comparison(before, after, differences(before?.roles, after?.roles))),
    );
  };
