import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { mayManageTokensOf, permitToken } from '../../domain/access/token-policy.js';
import * as decide from '../../domain/access/tokens.js';
import type { IdentityId, TokenId } from '../../domain/names.js';
import { found, instantOf, newId } from '../effects.js';
import { listPage, type Caller, type UseCase } from '../use-case.js';
import { hashOfToken, newToken } from './authenticate.js';
import { tokenView } from './views.js';

const mayManage = ({ tenant, actor }: Caller, holder: IdentityId) => mayManageTokensOf(tenant.access, actor.id, holder);

export const listTokens: UseCase<'listTokens'> =
  () =>
  (caller, { params: { identityId }, query }) =>
    pipe(
      TE.fromEither(mayManage(caller, identityId)),
      TE.flatMap(() => listPage(caller.tenant.tokens.byHolder.get(identityId), query, { view: tokenView })),
    );

export const issueToken: UseCase<'issueToken', 'journals' | 'now'> =
  ({ journals, now }) =>
  (caller, { params: { identityId }, body }) => {
    const { tenant, actor } = caller;
    const [id, token] = [newId<TokenId>(), newToken()];
    const request = {
      using: {
        identityId: actor.id,
        expiresAt: Number.isFinite(caller.expiresAt) ? instantOf(caller.expiresAt) : null,
      },
      holder: identityId,
      expiresAt: body.expiresAt ?? undefined,
      now: instantOf(now()),
    };
    // Roles are checked within the decision, since they may change while the command waits its turn.
    const decision = (tokens: decide.Tokens) =>
      pipe(
        mayManage(caller, identityId),
        E.flatMap(() => permitToken(tenant.access, request)),
        E.flatMap((expiresAt) =>
          decide.issueToken({ id, identityId, name: body.name, hash: hashOfToken(token), expiresAt })(tokens),
        ),
      );
    return pipe(
      journals.tokens.execute(tenant.id, caller, decision),
      TE.flatMap((tokens) => found(decide.findToken(tokens, identityId, id), 'token')),
      TE.map((issued) => ({ ...tokenView(issued), token: token.reveal() })),
    );
  };

export const revokeToken: UseCase<'revokeToken', 'journals'> =
  ({ journals }) =>
  (caller, { params: { identityId, tokenId } }) =>
    pipe(
      journals.tokens.execute(caller.tenant.id, caller, (tokens) =>
        E.flatMap(mayManage(caller, identityId), () => decide.revokeToken(identityId, tokenId)(tokens)),
      ),
      TE.as(undefined),
    );
