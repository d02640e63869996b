import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Failure } from '../../domain/failure.js';
import type { RelayId } from '../../domain/names.js';
import { bearerTokenIn } from '../access/authenticate.js';
import { sha256 } from '../effects.js';
import type { Journals } from '../history/journals.js';
import type { RelayLinks } from '../ports/relay-links.js';

/** Which relay each token stands for. These are kept apart from all other tokens, so neither kind does for the other. */
export class RelayTokens {
  readonly #relayOf = new Map<string, RelayId>();
  readonly #hashOf = new Map<RelayId, string>();

  constructor(journals: Journals, links: RelayLinks) {
    journals.relays.subscribe(({ event: { subject: id }, state }) => {
      const [before, after] = [this.#hashOf.get(id), state.byId.get(id)?.tokenHash];
      if (before === after) return;
      if (before !== undefined) {
        this.#relayOf.delete(before);
        this.#hashOf.delete(id);
        links.end(id);
      }
      if (after === undefined) return;
      this.#relayOf.set(after, id);
      this.#hashOf.set(id, after);
    });
  }

  authenticate(authorization: string | undefined): Either<Failure, RelayId> {
    const token = bearerTokenIn(authorization);
    if (token === undefined) return left({ type: 'TokenMissing' });
    const relayId = this.#relayOf.get(sha256(token));
    return relayId ? right(relayId) : left({ type: 'TokenInvalid' });
  }
}
