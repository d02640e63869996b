import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { mayManageTokensOf, permitToken } from '../../domain/access/token-policy.js';
import * as decide from '../../domain/access/tokens.js';
import type { IdentityId, TokenId } from '../../domain/names.js';
import { found, instantOf, newId } from '../effects.js';
import { listPage, type Caller, type UseCase } from '../use-case.js';
import { hashOfToken, newToken } from './authenticate.js';
import { tokenView } from './views.js';

const mayManage = ({ tenant, actor }: Caller, holder: IdentityId) =>
  TE.fromEither(mayManageTokensOf(tenant.access, actor.id, holder));

export const listTokens: UseCase<'listTokens'> =
  () =>
  (caller, { params: { identityId }, query }) =>
    pipe(
      mayManage(caller, identityId),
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
    return pipe(
      mayManage(caller, identityId),
      TE.flatMapEither(() => permitToken(tenant.access, request)),
      TE.map((expiresAt) =>
        decide.issueToken({ id, identityId, name: body.name, hash: hashOfToken(token), expiresAt }),
      ),
      TE.flatMap((decision) => journals.tokens.execute(tenant.id, caller, decision)),
      TE.flatMap((tokens) => found(decide.findToken(tokens, identityId, id), 'token')),
      TE.map((issued) => ({ ...tokenView(issued), token: token.reveal() })),
    );
  };

export const revokeToken: UseCase<'revokeToken', 'journals'> =
  ({ journals }) =>
  (caller, { params: { identityId, tokenId } }) =>
    pipe(
      mayManage(caller, identityId),
      TE.flatMap(() => journals.tokens.execute(caller.tenant.id, caller, decide.revokeToken(identityId, tokenId))),
      TE.as(undefined),
    );
