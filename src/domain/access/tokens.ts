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

/** A personal token is sent with requests. A client secret is only ever exchanged for a short-lived token. */
export type TokenKind = 'token' | 'client secret';

export interface Token extends NewToken {
  readonly kind: TokenKind;
  readonly createdAt: Instant;
  readonly issuedBy: IdentityId | null;
}

/** A tenant's personal access tokens and client secrets, less the revoked ones. */
export interface Tokens {
  readonly byHolder: Map<IdentityId, Catalog<TokenId, Token>>;
}

export type TokenEvent =
  | ({ readonly type: 'TokenIssued' | 'ClientSecretIssued'; readonly subject: TokenId } & Omit<NewToken, 'id'>)
  | {
      readonly type: 'TokenRevoked' | 'ClientSecretRevoked';
      readonly subject: TokenId;
      readonly identityId: IdentityId;
    };

export const tenantTokens: Aggregate<Tokens, TokenEvent> = {
  kind: 'tokens',
  schemaVersions: { TokenIssued: 1, TokenRevoked: 1, ClientSecretIssued: 1, ClientSecretRevoked: 1 },
  initial: () => ({ byHolder: new Map() }),
  evolve({ byHolder }, event, { at, actor }) {
    const tokens = byHolder.get(event.identityId) ?? new Catalog<TokenId, Token>();
    byHolder.set(event.identityId, tokens);
    if (!('hash' in event)) {
      tokens.delete(event.subject);
      return;
    }
    const { subject: id, identityId, name, hash, expiresAt } = event;
    const kind = event.type === 'TokenIssued' ? 'token' : 'client secret';
    const issuedBy = actor.kind === 'operator' ? null : actor.id;
    tokens.set(id, { kind, id, identityId, name, hash, expiresAt, createdAt: at, issuedBy });
  },
};

export const findToken = (tokens: Tokens, identityId: IdentityId, id: TokenId): Token | undefined =>
  tokens.byHolder.get(identityId)?.get(id);

export const issueToken =
  ({ id, ...token }: NewToken, kind: TokenKind = 'token'): Decision<Tokens, TokenEvent> =>
  () =>
    right([{ type: kind === 'token' ? 'TokenIssued' : 'ClientSecretIssued', subject: id, ...token }]);

export const revokeToken =
  (identityId: IdentityId, id: TokenId, kind: TokenKind = 'token'): Decision<Tokens, TokenEvent> =>
  (tokens) =>
    findToken(tokens, identityId, id)?.kind === kind
      ? right([{ type: kind === 'token' ? 'TokenRevoked' : 'ClientSecretRevoked', subject: id, identityId }])
      : left({ type: 'NotFound', what: kind });
