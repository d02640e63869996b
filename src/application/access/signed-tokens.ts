import { exists, isLeft, left, right, type Either } from 'fp-ts/lib/Either.js';
import { LRUCache } from 'lru-cache';
import type { Access } from '../../domain/access/access.js';
import { recordSignIn, type SignIn } from '../../domain/access/sign-in.js';
import { findToken } from '../../domain/access/tokens.js';
import type { TokenHolder } from '../../domain/aggregate.js';
import type { Failure } from '../../domain/failure.js';
import { tenantNamed } from '../../domain/installation/installation.js';
import type { IdentityId } from '../../domain/names.js';
import { Secret } from '../../domain/secret.js';
import { THE_INSTALLATION } from '../history/journals.js';
import type { ClientGrant } from '../ports/authenticator.js';
import { isBound, newPrincipal, type Principal, type TenantView } from '../projections/directory.js';
import type { Services } from '../services.js';
import { derivedId, issuerId } from './derived-id.js';
import { NewestTokens } from './newest-tokens.js';

const MAX_REMEMBERED = 50_000;

export interface Place {
  readonly org: string;
  readonly tenant: string;
}

interface Remembered {
  readonly principal: Principal;
  readonly trustedUntil: number;
}

type Outcome = Either<Failure, Principal>;

/** Finds whom a JWT stands for. A token is verified once and then remembered, so that its calls need not wait. */
export class SignedTokens {
  /** Only tokens that were verified get in, so no junk pushes one out. `max` would allocate all its room at once. */
  readonly #remembered = new LRUCache<string, Remembered>({ maxSize: MAX_REMEMBERED, sizeCalculation: () => 1 });
  readonly #pending = new Map<string, Promise<Outcome>>();

  constructor(
    private readonly services: Pick<Services, 'authenticator' | 'issuers' | 'directory' | 'journals' | 'now'>,
    private readonly newest = new NewestTokens(),
  ) {}

  principal(token: string, hash: string, place: Place, traceId: string): Outcome | Promise<Outcome> {
    // An issuer's token may open several tenants, and is another identity in each.
    const key = `${hash}/${place.org}/${place.tenant}`;
    const known = this.#remembered.get(key);
    if (known && this.services.now() < known.trustedUntil) return right(known.principal);

    let pending = this.#pending.get(key);
    if (!pending) {
      pending = this.#verify(key, new Secret(token), place, traceId).finally(() => this.#pending.delete(key));
      this.#pending.set(key, pending);
    }
    return pending;
  }

  async #verify(key: string, token: Secret, place: Place, traceId: string): Promise<Outcome> {
    const { authenticator, directory, journals } = this.services;
    const verified = await authenticator.verify(token);
    if (verified.type !== 'ClientToken' && verified.type !== 'IssuerToken') return left(verified);

    const named = tenantNamed(journals.installation.state(THE_INSTALLATION), place.org, place.tenant);
    const tenant = named && directory.tenantOf(named.id);
    if (!tenant) return left({ type: 'TokenForOtherTenant' });

    const isOurs = verified.type === 'ClientToken';
    const actor = isOurs ? this.#application(tenant, verified) : await this.#signIn(tenant, verified.signIn, traceId);
    if (isLeft(actor)) return actor;
    const principal = newPrincipal(tenant, actor.right, verified.expiresAt, !isOurs);
    this.#remembered.set(key, { principal, trustedUntil: isOurs ? Infinity : verified.trustedUntil });
    return right(principal);
  }

  #application(tenant: TenantView, { tenantId, applicationId, secretId }: ClientGrant): Either<Failure, TokenHolder> {
    if (tenantId !== tenant.id) return left({ type: 'TokenForOtherTenant' });
    const secret = findToken(tenant.tokens, applicationId, secretId);
    const application = secret && this.services.directory.client(secret.hash);
    return application ? right(application.actor) : left({ type: 'TokenInvalid' });
  }

  /** What the token says is recorded before its call is served. */
  async #signIn(tenant: TenantView, signIn: SignIn, traceId: string): Promise<Either<Failure, TokenHolder>> {
    const { kind, issuer, subject, client = '', issuedAt } = signIn;
    if (!isBound(this.services.issuers, issuer, tenant)) return left({ type: 'TokenForOtherTenant' });

    // With the kind in it, no client can pass for a person by taking their subject as its name.
    const id = derivedId<IdentityId>(tenant.id, kind, issuer, subject);
    const name = tenant.access.users.get(id)?.name ?? signIn.name;
    const actor: TokenHolder = { kind, id, name, tokenId: derivedId(id, client), tokenIssuedBy: issuerId(issuer) };

    const noted = await this.newest.note(id, issuedAt)();
    if (isLeft(noted)) return noted;
    const decide = (access: Access) => recordSignIn(id, signIn, this.newest.of(id))(access);
    // Most tokens change nothing, and need not wait for a turn to find that out.
    const isNews = exists((events: readonly unknown[]) => events.length > 0)(decide(tenant.access));
    const recorded = isNews
      ? await this.services.journals.access.execute(tenant.id, { actor, traceId }, decide)()
      : noted;
    return isLeft(recorded) ? recorded : right(actor);
  }
}
