import { isLeft } from 'fp-ts/lib/Either.js';
import { isConversation } from '../../domain/conversation/conversation.js';
import type { Failure } from '../../domain/failure.js';
import { logPages } from '../audit/log-pages.js';
import { storeUnavailable } from '../effects.js';
import { damaged } from '../history/envelope.js';
import type { LogEntry, LogPosition } from '../ports/event-store.js';
import type { Services } from '../services.js';
import type { LogListener } from './node.js';

/** Reads what the nodes add to the log, and hands it to the listeners. */
export class LogTail {
  readonly listeners: LogListener[] = [];
  position: LogPosition | undefined;
  /** When a change to the configuration was last heard of, by `performance.now`. */
  heardAt = -Infinity;
  #last: (LogEntry & { readonly before: LogPosition | undefined }) | undefined;
  #reading: Promise<unknown> = Promise.resolve();
  #next: Promise<Failure | undefined> | undefined;

  constructor(private readonly services: Pick<Services, 'eventStore' | 'keys'>) {}

  /** Resolves when a pass that began after this call has reached the log's end. All who ask meanwhile share that pass. */
  read(): Promise<Failure | undefined> {
    return (this.#reading = this.#next ??=
      this.#reading.then(() => {
        this.#next = undefined;
        return this.#pass().catch(storeUnavailable);
      }));
  }

  /** A log that was restored gives its positions out again, so events would be passed over. Rejects if the store is unavailable. */
  async wasSetBack(): Promise<boolean> {
    const last = this.#last;
    if (!last) return false;
    const [found] = await this.services.eventStore.readAll(last.before, 1);
    return found?.position !== last.position || found.event.hash !== last.event.hash;
  }

  async #pass(): Promise<Failure | undefined> {
    for await (const page of logPages(this.services.eventStore, this.position)) {
      for (const entry of page) {
        const failure = this.#hand(entry);
        if (failure) return failure;
        this.#last = { ...entry, before: this.position };
        this.position = entry.position;
      }
    }
    return undefined;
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
