import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { grantsIn } from '../../domain/access/access.js';
import * as decide from '../../domain/access/member-decisions.js';
import { Catalog } from '../../domain/catalog.js';
import { invalidInput } from '../../domain/failure.js';
import type { MappingId } from '../../domain/names.js';
import type { RequestOf } from '../api/routes.js';
import { fail, found, type Attempt } from '../effects.js';
import type { TrustedIssuer } from '../ports/authenticator.js';
import { issuersOf } from '../projections/directory.js';
import type { Services } from '../services.js';
import { listPage, type Caller, type UseCase } from '../use-case.js';
import { derivedId, issuerId } from './derived-id.js';
import { accessAsOf, scopeOf, type Where } from './members.js';
import { mappingView } from './views.js';

export const listIssuers: UseCase<'listIssuers', 'issuers'> =
  ({ issuers }) =>
  ({ tenant }, { query }) => {
    const catalog = new Catalog<string, TrustedIssuer>();
    for (const each of issuersOf(issuers, tenant.path)) catalog.set(issuerId(each.issuer), each);
    return listPage(catalog, query, {
      view: ({ issuer, clientId = null }) => ({ id: issuerId(issuer), issuer, clientId }),
    });
  };

/** Two issuers may each have a group of one name, so a mapping is always for one of them. */
function chooseIssuer(bound: readonly TrustedIssuer[], named: string | undefined): Attempt<string> {
  if (bound.length === 0)
    return fail(invalidInput('this tenant has no issuer; the operator adds one with --oidc-issuer'));
  const [only, another] = bound.filter(({ issuer }) => issuer === (named ?? issuer));
  if (only && !another) return TE.right(only.issuer);
  return fail(invalidInput(`issuer must be one of ${bound.map(({ issuer }) => issuer).join(', ')}`));
}

// Each of these serves two routes: one for a folder, and one for the whole tenant.
export const listGroupMappings =
  (services: Pick<Services, 'archive'>) =>
  (caller: Caller, request: Where & Pick<RequestOf<'listFolderGroupMappings'>, 'query'>) =>
    TE.flatMap(accessAsOf(services, caller, request), (access) =>
      listPage(grantsIn(access, scopeOf(request))?.mappings, request.query, {
        view: (mapping) => mappingView(access, mapping),
      }),
    );

export const setGroupMapping =
  ({ journals, issuers }: Pick<Services, 'journals' | 'issuers'>) =>
  (caller: Caller, request: Where & Pick<RequestOf<'setFolderGroupMapping'>, 'body'>) => {
    const [scope, { tenant, actor }, { group, roles }] = [scopeOf(request), caller, request.body];
    return pipe(
      chooseIssuer(issuersOf(issuers, tenant.path), request.body.issuer),
      TE.map((issuer) => ({ id: derivedId<MappingId>(tenant.id, scope, issuer, group), issuer, group })),
      TE.tap((mapping) => journals.access.execute(tenant.id, caller, decide.mapGroup(actor.id, scope, mapping, roles))),
      TE.flatMap(({ id }) => found(grantsIn(tenant.access, scope)?.mappings.get(id), 'group mapping')),
      TE.map((mapping) => mappingView(tenant.access, mapping)),
    );
  };

export const removeGroupMapping =
  ({ journals }: Pick<Services, 'journals'>) =>
  (caller: Caller, request: Where & { readonly params: { readonly mappingId: string } }) => {
    const decision = decide.unmapGroup(scopeOf(request), request.params.mappingId.toLowerCase() as MappingId);
    return pipe(journals.access.execute(caller.tenant.id, caller, decision), TE.as(undefined));
  };
