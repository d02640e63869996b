import { left, right } from 'fp-ts/lib/Either.js';
import type { Aggregate, Decision } from '../aggregate.js';
import { Catalog } from '../catalog.js';
import type { IdentityId, Instant, Name, TokenId } from '../names.js';

export interface NewToken {
  readonly id: TokenId;
  readonly identityId: IdentityId;
  readonly name: Name;
  /** SHA-256 of the token, which is itself stored nowhere. */
  readonly hash: string;
  readonly expiresAt: Instant | null;
}

export interface Token extends NewToken {
  readonly createdAt: Instant;
  readonly issuedBy: IdentityId | null;
}

/** A tenant's personal access tokens, less the revoked ones. */
export interface Tokens {
  readonly byHolder: Map<IdentityId, Catalog<TokenId, Token>>;
}

export type TokenEvent =
  | ({ readonly type: 'TokenIssued'; readonly subject: TokenId } & Omit<NewToken, 'id'>)
  | { readonly type: 'TokenRevoked'; readonly subject: TokenId; readonly identityId: IdentityId };

export const tenantTokens: Aggregate<Tokens, TokenEvent> = {
  kind: 'tokens',
  schemaVersions: { TokenIssued: 1, TokenRevoked: 1 },
  initial: () => ({ byHolder: new Map() }),
  evolve({ byHolder }, event, { at, actor }) {
    const tokens = byHolder.get(event.identityId) ?? new Catalog<TokenId, Token>();
    byHolder.set(event.identityId, tokens);
    if (event.type === 'TokenRevoked') {
      tokens.delete(event.subject);
      return;
    }
    const { subject: id, identityId, name, hash, expiresAt } = event;
    const issuedBy = actor.kind === 'user' ? actor.id : null;
    tokens.set(id, { id, identityId, name, hash, expiresAt, createdAt: at, issuedBy });
  },
};

export const findToken = (tokens: Tokens, identityId: IdentityId, id: TokenId): Token | undefined =>
  tokens.byHolder.get(identityId)?.get(id);

export const issueToken =
  ({ id, ...token }: NewToken): Decision<Tokens, TokenEvent> =>
  () =>
    right([{ type: 'TokenIssued', subject: id, ...token }]);

export const revokeToken =
  (identityId: IdentityId, id: TokenId): Decision<Tokens, TokenEvent> =>
  (tokens) =>
    findToken(tokens, identityId, id)
      ? right([{ type: 'TokenRevoked', subject: id, identityId }])
      : left({ type: 'NotFound', what: 'token' });
