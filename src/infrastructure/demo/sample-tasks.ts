import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

const MAX_TASKS = 1000;
const MAX_WORDS = 100;

interface Manner {
  readonly answerTo: (question: string) => string;
  readonly wordMs: number;
}

/** Slow enough to see that the answer is streamed. */
const REPEATING: Manner = { answerTo: (question) => `Hello from the sample agent. You said: ${question}`, wordMs: 50 };

/** An answer that is written a word at a time. */
export class SampleTask {
  readonly id = randomUUID();
  readonly artifactId = randomUUID();
  state: 'working' | 'completed' | 'canceled' = 'working';
  answer = '';
  /** Told each piece of the answer. */
  onWords: ((text: string, isFirst: boolean, isLast: boolean) => void) | undefined;
  /** Resolves when the task has ended, whoever is still listening. */
  readonly ended: Promise<void>;

  constructor(
    readonly contextId: string,
    answer: string,
    private readonly wordMs: number,
  ) {
    this.ended = this.#write(answer.match(/\s*\S+|\s+/g) ?? []);
  }

  cancel(): void {
    if (this.state === 'working') this.state = 'canceled';
  }

  async #write(words: string[]): Promise<void> {
    const pieces = [...words.slice(0, MAX_WORDS), words.slice(MAX_WORDS).join('')].filter(Boolean);
    for (const [index, piece] of pieces.entries()) {
      await sleep(this.wordMs, undefined, { ref: false });
      if (this.state !== 'working') return;
      this.answer += piece;
      this.onWords?.(piece, index === 0, index === pieces.length - 1);
    }
    this.state = 'completed';
  }
}

/** The most recent tasks. Older ones are forgotten, which bounds the memory. */
export class SampleTasks {
  readonly #tasks = new Map<string, SampleTask>();

  constructor(
    private readonly capacity = MAX_TASKS,
    private readonly manner = REPEATING,
  ) {}

  start(contextId: string | undefined, question: string): SampleTask {
    const [oldest] = this.#tasks.values();
    if (oldest && this.#tasks.size >= this.capacity) {
      oldest.cancel();
      this.#tasks.delete(oldest.id);
    }
    const task = new SampleTask(contextId ?? randomUUID(), this.manner.answerTo(question), this.manner.wordMs);
    this.#tasks.set(task.id, task);
    return task;
  }

  get(id: string | undefined): SampleTask | undefined {
    return id === undefined ? undefined : this.#tasks.get(id);
  }
}
