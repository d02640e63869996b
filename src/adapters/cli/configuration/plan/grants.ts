import { routes } from '../../../../application/api/routes.js';
import { isTenantWide } from '../../../../domain/access/permissions.js';
import type { Configuration, MemberEntry } from '../format.js';
import { Problem, within } from '../problem.js';
import type { ScopeState, Snapshot } from '../snapshot.js';
import { setDifferences } from './differences.js';
import { mayGrant, type Roles } from './foundations.js';
import { NOT_FROM_ONESELF, type OwnAccess } from './own-access.js';
import { indexBy, placeOf, type Plan, type Scope, type Target, type Targets } from './plan.js';

export interface Grantees {
  readonly user: Targets;
  readonly application: Targets;
  /** An issuer's identities, by `atIssuer`. */
  readonly external: ReadonlyMap<string, Target>;
  readonly roles: Roles;
  readonly own: OwnAccess;
}

type Grant = ScopeState['members' | 'groupMappings'][number];

export const atIssuer = (issuer = '', name = ''): string => JSON.stringify([issuer, name]);

function issuerFor({ issuers }: Snapshot, named: string | undefined, at: string): string {
  const [only, another] = issuers.filter((issuer) => issuer === (named ?? issuer));
  if (only !== undefined && another === undefined) return only;
  const choice = issuers.length > 0 ? `must be one of ${issuers.join(', ')}` : 'is needed, and this tenant has none';
  throw new Problem(within(at, 'issuer'), `issuer ${choice}.`);
}

/** Undefined for someone who has not signed in yet. */
function memberOf({ given }: Plan, grantees: Grantees, entry: MemberEntry, at: string): Target | undefined {
  const { user, application, subject, issuer } = entry;
  const ways = [user, application, subject ?? issuer].filter((each) => each !== undefined);
  if (ways.length === 1) {
    if (user) return grantees.user.named(user, within(at, 'user'));
    if (application) return grantees.application.named(application, within(at, 'application'));
    if (subject !== undefined) {
      const known = grantees.external.get(atIssuer(issuer, subject));
      return known ?? grantees.external.get(atIssuer(issuerFor(given.tenant, issuer, at), subject));
    }
  }
  throw new Problem(at, "A member needs exactly one of user, application, and an issuer's subject.");
}

export async function planGrants(
  plan: Plan,
  scope: Scope,
  file: Pick<Configuration, 'members' | 'groupMappings'>,
  grantees: Grantees,
): Promise<void> {
  const [{ api, tenant }, { folder, state }] = [plan.given, scope];

  type Send = (roles: string[]) => Promise<unknown>;
  function grant(who: string, named: readonly string[], at: string, current: Grant | undefined, send: Send) {
    const what = `${who} in ${placeOf(scope)}`;
    const targets = named.map((name, index) => grantees.roles.targets.named(name, within(at, `roles[${index}]`)));
    for (const { id } of targets) plan.users.set(id, what);
    const [roles, held] = [targets.map(({ name }) => name), current?.roles ?? []];
    const details = setDifferences('role', held, roles);
    if (current && details.length === 0) return;
    if (current && grantees.own.losesBy(current, roles)) {
      throw new Problem(at, `This would take a role from you (${details.join(', ')}), and ${NOT_FROM_ONESELF}.`);
    }
    const gained = roles.flatMap((role) => (held.includes(role) ? [] : (grantees.roles.permissions.get(role) ?? [])));
    if (folder && gained.some(isTenantWide))
      throw new Problem(at, 'This has a role that only the whole tenant can give.');
    mayGrant(scope, at, gained);
    plan.add(scope, folder ? [current ? 'Members.Edit' : 'Members.Create'] : routes.setTenantMember.needs, {
      // A new administrator must be there before the old one goes.
      stage: gained.length > 0 ? 'granting' : 'narrowing',
      action: current ? 'change' : 'create',
      what,
      details,
      at,
      run: async () => {
        await send(roles);
      },
    });
  }

  const members = indexBy(state.members, ({ identityId }) => identityId);
  const memberKey = (entry: MemberEntry, at: string) => {
    const { id = '', name = entry.subject } = memberOf(plan, grantees, entry, at) ?? {};
    return id || atIssuer(entry.user ? 'user' : entry.application ? 'application' : entry.issuer, name);
  };
  await plan.each(scope, 'members', file.members, members, memberKey, (entry, at, current) => {
    const member = memberOf(plan, grantees, entry, at);
    if (!member) {
      plan.notes.push(
        `The subject ${entry.subject ?? ''} gets no roles in ${placeOf(scope)} before their first sign-in.`,
      );
      return;
    }
    grant(`member ${member.name}`, entry.roles, at, current, (roles) =>
      folder
        ? api.send('setFolderMember', { params: { folderKey: folder.id, identityId: member.id }, body: { roles } })
        : api.send('setTenantMember', { params: { identityId: member.id }, body: { roles } }),
    );
  });

  const mappings = indexBy(state.groupMappings, ({ issuer, group }) => atIssuer(issuer, group));
  // One that the gateway has may be of an issuer that it no longer trusts.
  const mappingKey = ({ issuer, group }: { issuer?: string; group: string }, at: string) =>
    atIssuer(mappings.has(atIssuer(issuer, group)) ? issuer : issuerFor(tenant, issuer, at), group);
  await plan.each(scope, 'groupMappings', file.groupMappings, mappings, mappingKey, (entry, at, current) =>
    grant(`group ${entry.group}`, entry.roles, at, current, (roles) =>
      folder
        ? api.send('setFolderGroupMapping', { params: { folderKey: folder.id }, body: { ...entry, roles } })
        : api.send('setTenantGroupMapping', { body: { ...entry, roles } }),
    ),
  );
}
