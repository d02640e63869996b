import { left, right } from 'fp-ts/lib/Either.js';
import type { Parties } from '../../domain/conversation/conversation.js';
import { sha256, storeUnavailable } from '../effects.js';
import type { StoredValue } from '../ports/event-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import type { SealedStore } from '../ports/sealed-store.js';
import type { Outcome } from './conversations.js';
import { taskIdOf } from './ids.js';
import { Roster } from './roster.js';

/** Which turn a message began. */
export interface Receipt {
  readonly turnId: string;
  readonly taskId: string;
  /** Only for a message that named no conversation. */
  readonly contextId?: string | undefined;
}

/**
 * Recognises a message that is sent again. A receipt goes by a keyed hash of the message, and is stored beside the log
 * rather than in it: a hash that outlived an erasure would let someone confirm a guess at what was said.
 */
export class Receipts {
  readonly #key: string;
  readonly #underWay = new Roster<Promise<unknown>>();

  constructor(
    private readonly store: SealedStore,
    keys: KeyRing,
  ) {
    this.#key = sha256(keys.derive('message receipts'));
  }

  /** `text` is the message as JSON, with its messageId. The receipts of one context lie together in the store. */
  idOf(
    { ownerId, deploymentId }: Pick<Parties, 'ownerId' | 'deploymentId'>,
    context: Parties | undefined,
    text: string,
  ): string {
    const scope = context ? taskIdOf(context, 0) : `${ownerId} ${deploymentId}`;
    return `${context ? scope.slice(0, 13) : ''}/${sha256(`${this.#key} ${scope} ${text}`).slice(0, 32)}`;
  }

  /** Gives the work the message's receipt, if it has one. Copies of one message take turns. */
  async with<A>(id: string, work: (receipt: Receipt | undefined) => Outcome<A>): Outcome<A> {
    for (let earlier = this.#underWay.get(id); earlier; earlier = this.#underWay.get(id)) await earlier;
    const outcome = this.#read(id).then((read) => (read._tag === 'Left' ? read : work(read.right)));
    const forget = () => this.#underWay.delete(id);
    this.#underWay.add(id, outcome.then(forget, forget));
    return outcome;
  }

  /** To be committed with the message. */
  valueOf(id: string, { turnId, taskId, contextId = '' }: Receipt): StoredValue {
    return { id, owner: taskId, bytes: Buffer.from(turnId + taskId + contextId) };
  }

  #read(id: string): Outcome<Receipt | undefined> {
    return this.store.read([id]).then(
      ([value]) => {
        const [turnId, taskId, contextId] = (value && Buffer.from(value.bytes).toString().match(/.{36}/g)) ?? [];
        return right(turnId && taskId ? { turnId, taskId, contextId } : undefined);
      },
      (error: unknown) => left(storeUnavailable(error)),
    );
  }
}
