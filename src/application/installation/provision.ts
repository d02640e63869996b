import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { appointAdministrator } from '../../domain/access/administrators.js';
import { createFolder } from '../../domain/access/folder-decisions.js';
import { ADMINISTRATOR, INSTALLATION_ADMINISTRATOR } from '../../domain/access/roles.js';
import { issueToken, type Tokens } from '../../domain/access/tokens.js';
import type { Failure } from '../../domain/failure.js';
import { createTenant, tenantNamed, type Tenant } from '../../domain/installation/installation.js';
import { nameKey, type IdentityId, type Name, type Slug } from '../../domain/names.js';
import type { Secret } from '../../domain/secret.js';
import { hashOfToken } from '../access/authenticate.js';
import { found, newId, type Attempt } from '../effects.js';
import { THE_INSTALLATION, type Journals } from '../history/journals.js';
import type { Author } from '../history/stream.js';

export const DEFAULT = 'default' as Slug;
export const ADMIN = 'admin' as Name;
const SHARED = 'Shared' as Name;
const TAKEN: Failure = { type: 'NameTaken', what: 'tenant' };

/** A tenant's first token is the last thing written when it is set up. */
const isSetUp = ({ byHolder }: Tokens): boolean => byHolder.size > 0;

/** Makes the user an enabled administrator of the tenant; in the first tenant, of the installation too. */
export function appoint(journals: Journals, author: Author, tenant: Tenant, user: Name): Attempt<IdentityId> {
  const isFirst = tenant.organization === DEFAULT && tenant.name === DEFAULT;
  const roles = isFirst ? [ADMINISTRATOR, INSTALLATION_ADMINISTRATOR] : [ADMINISTRATOR];
  return pipe(
    journals.access.execute(tenant.id, author, appointAdministrator(user, newId(), roles)),
    TE.flatMap(({ userNames }) => found(userNames.get(nameKey(user)), 'user')),
  );
}

export const issueLastingToken = (identityId: IdentityId, name: string, token: Secret) =>
  issueToken({ id: newId(), identityId, name: name as Name, hash: hashOfToken(token), expiresAt: null });

/** Sets up a tenant. That takes three streams, so each step is safe to repeat, and a second try finishes the first. */
export function provisionTenant(journals: Journals, author: Author, place: Omit<Tenant, 'id'>, token: Secret) {
  const { organization, name } = place;
  return pipe(
    journals.installation.execute(THE_INSTALLATION, author, (state) =>
      tenantNamed(state, organization, name) ? E.right([]) : createTenant({ id: newId(), ...place })(state),
    ),
    TE.flatMap((state) => found(tenantNamed(state, organization, name), 'tenant')),
    TE.filterOrElse(
      ({ id }) => !isSetUp(journals.tokens.state(id)),
      () => TAKEN,
    ),
    TE.bindTo('tenant'),
    TE.tap(({ tenant }) =>
      journals.access.execute(tenant.id, author, (access) =>
        access.folders.some(() => true) ? E.right([]) : createFolder(newId(), SHARED)(access),
      ),
    ),
    TE.bind('adminId', ({ tenant }) => appoint(journals, author, tenant, ADMIN)),
    TE.tap(({ tenant, adminId }) =>
      journals.tokens.execute(tenant.id, author, (tokens) =>
        isSetUp(tokens) ? E.left(TAKEN) : issueLastingToken(adminId, 'first token', token)(tokens),
      ),
    ),
  );
}
