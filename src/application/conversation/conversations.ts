import { isLeft, left, right, type Either } from 'fp-ts/lib/Either.js';
import { LRUCache } from 'lru-cache';
import type { Decision } from '../../domain/aggregate.js';
import {
  isConversation,
  openTurnOf,
  taskIdIn,
  type Conversation,
  type ConversationEvent,
  type Parties,
  type Turn,
} from '../../domain/conversation/conversation.js';
import type { Failure } from '../../domain/failure.js';
import type { JournalServices } from '../history/journal.js';
import type { Author } from '../history/stream.js';
import type { StoredEvent, StoredValue } from '../ports/event-store.js';
import type { Services } from '../services.js';
import { isTaskId, taskIdOf } from './ids.js';
import { LiveConversation } from './live-conversation.js';
import { LooseEnds } from './loose-ends.js';
import { Roster } from './roster.js';
import type { RunningTurn } from './running-turn.js';

export type Outcome<A> = Promise<Either<Failure, A>>;

/** Counted in turns, and each conversation as a few more. */
const CACHED_TURNS = 20_000;
const TURNS_PER_CONVERSATION = 10;

/** Conversations are loaded on demand. One that is in use is in memory exactly once, and recent ones stay a while. */
export class Conversations {
  /** By turn id. */
  readonly running = new Roster<RunningTurn>();
  readonly #inUse = new Roster<LiveConversation>();
  readonly #idle = new LRUCache<string, LiveConversation>({
    maxSize: CACHED_TURNS,
    sizeCalculation: ({ state }) => Math.min(state.turns.length + TURNS_PER_CONVERSATION, CACHED_TURNS),
  });

  readonly looseEnds: LooseEnds;

  constructor(private readonly services: JournalServices & Pick<Services, 'sealed'>) {
    this.looseEnds = new LooseEnds(this, services.node);
    services.node.onEvent((event) => this.#hear(event));
  }

  /** The work is given the conversation whether or not it has started. `isNew` skips the load, for work that only commits: if it is wrong, the commit finds that out. */
  async use<A>(
    taskId: string,
    work: (live: LiveConversation) => Either<Failure, A> | Outcome<A>,
    isNew = false,
  ): Outcome<A> {
    if (!isTaskId(taskId)) return left({ type: 'TaskNotFound' });
    const known = this.#inUse.get(taskId) ?? this.#idle.get(taskId);
    const live = known ?? new LiveConversation(taskId, this.services);
    // Another node may have added to it at any time.
    const mayBeBehind = known ? known.isInDoubt || this.services.node.id !== undefined : !isNew;
    if (mayBeBehind) [live.loading, live.isInDoubt, live.wasLoaded] = [this.#load(live), false, true];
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

  /** For a turn with no ending. Another node's counts as running until that node is known to be gone. */
  isRunning(live: LiveConversation, { turnId, nodeId }: Turn): boolean {
    return this.running.has(turnId) || (this.#isOfPeer(nodeId) && live.orphan !== turnId);
  }

  /** Commits, and stops the turn that this or an event from another node has cut short. */
  async execute(
    live: LiveConversation,
    author: Author,
    decide: Decision<Conversation, ConversationEvent>,
    values: readonly StoredValue[] = [],
  ): Outcome<Conversation> {
    const outcome = await live.execute(author, decide, values);
    this.#stopSuperseded(live);
    // A store that keeps values apart from events has taken them, even if an erasure got in before their event.
    const hasStrays = values.length > 0 && live.state.closed?.by === 'erasure';
    const erased = hasStrays ? await this.services.sealed.erase([live.taskId])() : outcome;
    return isLeft(erased) ? erased : outcome;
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

  #isOfPeer(nodeId: string | undefined): nodeId is string {
    return nodeId !== undefined && nodeId !== this.services.node.id;
  }

  async #load(live: LiveConversation): Outcome<unknown> {
    const loaded = await live.load();
    const open = openTurnOf(live.state);
    if (isLeft(loaded) || !open || !this.#isOfPeer(open.nodeId)) return loaded;
    const isLive = await this.services.node.isLive(open.nodeId)();
    if (isLeft(isLive)) return isLive;
    // Read once more, since the node may have ended the turn just before it left.
    const outcome = isLive.right ? loaded : await live.load();
    live.orphan = isLive.right ? undefined : open.turnId;
    return outcome;
  }

  /** This is how a cancel reaches the node that runs the turn. */
  #hear(event: StoredEvent): undefined {
    const live = isConversation(event.stream) ? this.#inUse.get(taskIdIn(event.stream)) : undefined;
    if (!live || event.revision <= live.revision) return;
    // It can be further behind only while it is loading, which may have read the stream before this event was in it.
    if (event.revision > live.revision + 1) void live.load().then(() => this.#stopSuperseded(live));
    else if (!isLeft(live.apply(event))) this.#stopSuperseded(live);
  }

  #stopSuperseded({ state: { turns, closed } }: LiveConversation): void {
    for (const { turnId, ending } of turns.slice(-2)) {
      if (closed ?? ending) this.running.get(turnId)?.stop({ problem: 'the conversation was closed' });
    }
  }
}
