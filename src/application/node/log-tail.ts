import { isLeft } from 'fp-ts/lib/Either.js';
import { isConversation } from '../../domain/conversation/conversation.js';
import type { Failure } from '../../domain/failure.js';
import { isLastRead } from '../audit/ledger.js';
import { logPages } from '../audit/log-pages.js';
import { storeUnavailable } from '../effects.js';
import { damaged } from '../history/envelope.js';
import type { LogEntry } from '../ports/event-store.js';
import type { Services } from '../services.js';
import type { LogListener, LogMark } from './node.js';

const SET_BACK = 'The log has been set back under this node, as by a restore. Start it again';

/** Reads what the nodes add to the log, and hands it to the listeners. */
export class LogTail {
  readonly listeners: LogListener[] = [];
  mark: LogMark = { last: '' };
  /** When a change to the configuration was last heard of, by `performance.now`. */
  heardAt = -Infinity;
  #reading: Promise<unknown> = Promise.resolve();
  #next: Promise<Failure | undefined> | undefined;

  constructor(
    private readonly services: Pick<Services, 'eventStore' | 'keys'>,
    private readonly stop: (cause: string) => void,
  ) {}

  /** Resolves when a pass that began after this call has reached the log's end. All who ask meanwhile share that pass. */
  read(): Promise<Failure | undefined> {
    return (this.#reading = this.#next ??=
      this.#reading.then(() => {
        this.#next = undefined;
        return this.#pass().catch(storeUnavailable);
      }));
  }

  /** A log that was restored gives its positions out again. So each pass must first find the last event where it was. */
  async #pass(): Promise<Failure | undefined> {
    let isInPlace = this.mark.position === undefined;
    for await (const page of logPages(this.services.eventStore, this.mark.before)) {
      for (const entry of page) {
        if (!isInPlace) {
          isInPlace = isLastRead(this.mark, entry);
          if (isInPlace) continue;
          return this.#setBack();
        }
        const failure = this.#hand(entry);
        if (failure) return failure;
        this.mark = { last: entry.event.hash, position: entry.position, before: this.mark.position };
      }
    }
    return isInPlace ? undefined : this.#setBack();
  }

  #setBack(): Failure {
    this.stop(SET_BACK);
    return storeUnavailable(SET_BACK);
  }

  #hand({ event }: LogEntry): Failure | undefined {
    // Keys are rotated only while no node runs, so whoever wrote this has a ring that leaked.
    if (event.keyId !== this.services.keys.macKeyId) return damaged(event, 'was not written with the current key');
    if (!isConversation(event.stream)) this.heardAt = performance.now();
    for (const listener of this.listeners) {
      const taken = listener(event);
      if (taken && isLeft(taken)) return taken.left;
    }
    return undefined;
  }
}
