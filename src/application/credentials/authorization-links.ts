import { hash, randomBytes } from 'node:crypto';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Connection } from '../../domain/credentials/connection.js';
import type { IdentityId } from '../../domain/names.js';
import { fail, sha256, type Attempt } from '../effects.js';
import type { Services } from '../services.js';
import { linkSlotOf } from './credential-index.js';
import type { SealedSlots } from './sealed-slots.js';

const LINK_LIFETIME_MS = 10 * 60_000;

/** A connection's one pending authorization. Asking for a new link voids the last. */
export interface Link {
  readonly askedBy: IdentityId;
  /** Of the connection, so that a code is never redeemed under other terms than it was asked for. */
  readonly revision: number;
  readonly expiresAt: number;
  readonly stateHash: string;
  readonly verifier: string;
  readonly redirectUri: string;
  /** A port on loopback, or the console. Without either, the browser is shown the proof. */
  readonly returnTo?: number | 'console';
  /** There once the browser has come back. */
  readonly returned?: { readonly code: string; readonly proofHash: string };
}

/** What the browser takes away from the callback. There is no proof if the provider gave no code. */
export interface Return {
  readonly proof: string | undefined;
  readonly returnTo: Link['returnTo'];
}

const randomText = (): string => randomBytes(32).toString('hex');
const INVALID = fail({ type: 'AuthorizationInvalid' });

/**
 * A browser has no session here, so its return cannot show who is using it. If that finished the flow, anyone could
 * send their link to a victim and get the victim's tokens. So the browser gets a proof, and the identity that asked for
 * the link must hand that in.
 */
export class AuthorizationLinks {
  constructor(
    private readonly slots: SealedSlots<Link>,
    private readonly services: Pick<Services, 'credentialIndex' | 'now'>,
  ) {}

  issue({ id, revision }: Connection, asked: Pick<Link, 'askedBy' | 'redirectUri' | 'returnTo'>) {
    const [state, verifier, expiresAt] = [
      `${id}.${randomText()}`,
      randomText(),
      this.services.now() + LINK_LIFETIME_MS,
    ];
    return TE.as(
      this.slots.replace(linkSlotOf(id), { ...asked, revision, expiresAt, stateHash: sha256(state), verifier }),
      {
        state,
        challenge: hash('sha256', verifier, 'base64url'),
        expiresAt,
      },
    );
  }

  /** Takes the browser's return, once. */
  receive(state: string, code: string | undefined): Attempt<Return> {
    const connection = this.services.credentialIndex.connection(state.split('.')[0] ?? '')?.connection;
    if (!connection) return INVALID;
    const proof = randomText();
    return pipe(
      this.#advance(
        connection,
        (link) => !link.returned && link.stateHash === sha256(state),
        (link) => (code === undefined ? null : { ...link, returned: { code, proofHash: sha256(proof) } }),
      ),
      TE.map(({ returnTo }) => ({ proof: code === undefined ? undefined : proof, returnTo })),
    );
  }

  /** Gives the link up, once, to the identity that asked for it and has the browser's proof. */
  spend(connection: Connection, who: IdentityId, proof: string): Attempt<Link> {
    const isProven = ({ askedBy, returned }: Link) => askedBy === who && returned?.proofHash === sha256(proof);
    return this.#advance(connection, isProven, () => null);
  }

  #advance(connection: Connection, accepts: (link: Link) => boolean, next: (link: Link) => Link | null): Attempt<Link> {
    return TE.flatMap(this.slots.read(linkSlotOf(connection.id)), (slot) => {
      const link = slot.content;
      if (link?.revision !== connection.revision || link.expiresAt <= this.services.now() || !accepts(link))
        return INVALID;
      return TE.flatMap(this.slots.swap(slot, next(link)), (swapped) => (swapped ? TE.right(link) : INVALID));
    });
  }
}
