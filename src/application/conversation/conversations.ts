import { isLeft, left, right, type Either } from 'fp-ts/lib/Either.js';
import { LRUCache } from 'lru-cache';
import type { Decision } from '../../domain/aggregate.js';
import {
  conversation,
  streamOf,
  type Conversation,
  type ConversationEvent,
  type Parties,
} from '../../domain/conversation/conversation.js';
import type { Failure } from '../../domain/failure.js';
import { LiveStream, type StreamServices } from '../history/live-stream.js';
import type { Author } from '../history/stream.js';
import { isTaskId, taskIdOf } from './ids.js';
import { Roster } from './roster.js';
import type { RunningTurn } from './running-turn.js';

export type Outcome<A> = Promise<Either<Failure, A>>;

/** Counted in turns, and each conversation as a few more. */
const CACHED_TURNS = 20_000;
const TURNS_PER_CONVERSATION = 10;

export class LiveConversation extends LiveStream<Conversation, ConversationEvent> {
  users = 0;
  wasLoaded = false;
  /** Undefined once the state is known to be the store's. */
  loading: Outcome<unknown> | undefined;
  /** A commit that failed may land all the same, so the state is read again before its next use. */
  isInDoubt = false;

  constructor(
    readonly taskId: string,
    services: StreamServices,
  ) {
    super(streamOf(taskId), conversation, services);
  }
}

/** Conversations are loaded on demand. One that is in use is in memory exactly once, and recent ones stay a while. */
export class Conversations {
  /** By turn id. */
  readonly running = new Roster<RunningTurn>();
  readonly #inUse = new Roster<LiveConversation>();
  readonly #idle = new LRUCache<string, LiveConversation>({
    maxSize: CACHED_TURNS,
    sizeCalculation: ({ state }) => Math.min(state.turns.length + TURNS_PER_CONVERSATION, CACHED_TURNS),
  });

  constructor(private readonly services: StreamServices) {}

  /** The work is given the conversation whether or not it has started. `isNew` skips the load, for work that only commits: if it is wrong, the commit finds that out. */
  async use<A>(
    taskId: string,
    work: (live: LiveConversation) => Either<Failure, A> | Outcome<A>,
    isNew = false,
  ): Outcome<A> {
    if (!isTaskId(taskId)) return left({ type: 'TaskNotFound' });
    const known = this.#inUse.get(taskId) ?? this.#idle.get(taskId);
    const live = known ?? new LiveConversation(taskId, this.services);
    if (known ? known.isInDoubt : !isNew) [live.loading, live.isInDoubt, live.wasLoaded] = [live.load(), false, true];
    this.hold(live);
    try {
      const { loading } = live;
      const loaded = loading && (await loading);
      if (live.loading === loading) live.loading = undefined;
      const outcome = loaded && isLeft(loaded) ? loaded : await work(live);
      live.isInDoubt ||= isLeft(outcome) && (outcome === loaded || outcome.left.type === 'StoreUnavailable');
      return outcome;
    } finally {
      this.release(live);
    }
  }

  hold(live: LiveConversation): void {
    if (live.users++ === 0) this.#inUse.add(live.taskId, live);
  }

  release(live: LiveConversation): void {
    if (--live.users > 0) return;
    this.#inUse.delete(live.taskId);
    // Set again, since its size has changed.
    this.#idle.delete(live.taskId);
    // Loading one turn again costs less than keeping every conversation that might have a second.
    if (live.state.turns.length > (live.wasLoaded ? 0 : 1)) this.#idle.set(live.taskId, live);
  }

  tasksRunningFor(ownerId: string): string[] {
    return this.running.values().flatMap(({ audience, live }) => (audience.ownerId === ownerId ? live.taskId : []));
  }

  /** Cancels or erases, and stops the turn that this has cut short. */
  async shut(
    live: LiveConversation,
    author: Author,
    decide: Decision<Conversation, ConversationEvent>,
  ): Outcome<Conversation> {
    const outcome = await live.execute(author, decide);
    const last = live.state.closed && live.state.turns.at(-1);
    if (last) this.running.get(last.turnId)?.stop({ problem: 'the conversation was closed' });
    return outcome;
  }

  /** A context's first task that is not closed. The closed ones come first, so it is found by doubling and then halving. */
  async currentOf(parties: Parties): Outcome<{ readonly generation: number; readonly isNew: boolean }> {
    let [closed, open, isNew] = [-1, Infinity, true];
    while (open - closed > 1) {
      const tried = open === Infinity ? closed * 2 + 2 : Math.ceil((closed + open) / 2);
      const found = await this.use(taskIdOf(parties, tried), ({ state }) => right(state));
      if (isLeft(found)) return found;
      if (found.right.closed) closed = tried;
      else [open, isNew] = [tried, !found.right.parties];
    }
    return right({ generation: open, isNew });
  }

  /** Waits for the endings of the turns that shutting down has stopped. */
  async close(): Promise<void> {
    await Promise.all(this.running.values().map(({ ended }) => ended));
  }
}
