import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { mayManageTokensOf, permitToken, SIGN_IN_LASTS_DAYS } from '../../domain/access/token-policy.js';
import * as decide from '../../domain/access/tokens.js';
import type { IdentityId, Instant, TokenId } from '../../domain/names.js';
import type { RequestOf } from '../api/routes.js';
import { found, instantOf, newId } from '../effects.js';
import type { Services } from '../services.js';
import { listPage, type Caller, type UseCase } from '../use-case.js';
import { hashOfToken, newToken } from './authenticate.js';
import { tokenView } from './views.js';

// A user's personal tokens and an application's client secrets are looked after in the same way.
type Kind = decide.TokenKind;

const DAY_MS = 86_400_000;

const mayManage = ({ tenant, actor }: Caller, kind: Kind, holder: IdentityId) =>
  mayManageTokensOf(tenant.access, actor.id, holder, kind === 'token' ? 'user' : 'application');

export function permit(caller: Caller, holder: IdentityId, expiresAt: Instant | null | undefined, now: number) {
  const until = caller.isFromIssuer ? now + SIGN_IN_LASTS_DAYS * DAY_MS : caller.expiresAt;
  return permitToken(caller.tenant.access, {
    using: { identityId: caller.actor.id, expiresAt: Number.isFinite(until) ? instantOf(until) : null },
    holder,
    expiresAt: expiresAt ?? undefined,
    now: instantOf(now),
  });
}

export function issue(
  { journals, now }: Pick<Services, 'journals' | 'now'>,
  caller: Caller,
  kind: Kind,
  identityId: IdentityId,
  { name, expiresAt: wanted }: RequestOf<'issueToken'>['body'],
) {
  const [id, value] = [newId<TokenId>(), newToken(kind)];
  // Roles are checked within the decision, since they may change while the command waits its turn.
  const decision = (tokens: decide.Tokens) =>
    pipe(
      mayManage(caller, kind, identityId),
      E.flatMap(() => permit(caller, identityId, wanted, now())),
      E.flatMap((expiresAt) =>
        decide.issueToken({ id, identityId, name, hash: hashOfToken(value), expiresAt }, kind)(tokens),
      ),
    );
  return pipe(
    journals.tokens.execute(caller.tenant.id, caller, decision),
    TE.flatMap((tokens) => found(decide.findToken(tokens, identityId, id), kind)),
    TE.map((issued) => ({ view: tokenView(issued), value })),
  );
}

export const issueToken: UseCase<'issueToken', 'journals' | 'now'> =
  (services) =>
  (caller, { params: { identityId }, body }) =>
    pipe(
      issue(services, caller, 'token', identityId, body),
      TE.map(({ view, value }) => ({ ...view, token: value.reveal() })),
    );

export const issueClientSecret: UseCase<'issueClientSecret', 'journals' | 'now'> =
  (services) =>
  (caller, { params: { identityId }, body }) =>
    pipe(
      issue(services, caller, 'client secret', identityId, body),
      TE.map(({ view, value }) => ({ ...view, clientId: identityId, clientSecret: value.reveal() })),
    );

export const list =
  (kind: Kind): UseCase<'listTokens' | 'listClientSecrets'> =>
  () =>
  (caller, { params: { identityId }, query }) =>
    pipe(
      TE.fromEither(mayManage(caller, kind, identityId)),
      TE.flatMap(() => listPage(caller.tenant.tokens.byHolder.get(identityId), query, { view: tokenView })),
    );

export const revoke =
  (kind: Kind): UseCase<'revokeToken' | 'revokeClientSecret', 'journals'> =>
  ({ journals }) =>
  (caller, { params: { identityId, tokenId } }) =>
    pipe(
      journals.tokens.execute(caller.tenant.id, caller, (tokens) =>
        E.flatMap(mayManage(caller, kind, identityId), () => decide.revokeToken(identityId, tokenId, kind)(tokens)),
      ),
      TE.as(undefined),
    );
