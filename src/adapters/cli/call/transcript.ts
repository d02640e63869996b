import { CommandError } from '../command-error.js';
import type { Terminal } from '../terminal.js';
import { toJson } from '../text.js';
import type { Passage, Update } from './update.js';

const FAILED = ['failed', 'rejected', 'canceled'];
const WAITING = ['input-required', 'auth-required'];
const RESTING = ['completed', ...FAILED, ...WAITING];

/** An id goes into a hint that someone may paste into a shell. */
const quoted = (id: string): string => (/^[\w.:-]+$/.test(id) ? id : `'${id.replaceAll("'", "'\\''")}'`);

/** Prints an agent's answer as it arrives, and keeps track of where its task stands. */
export class Transcript {
  taskId: string | undefined;
  state: string | undefined;
  #contextId: string | undefined;
  #hasMessage = false;
  #reason: string | undefined;
  #lastId: string | undefined;
  readonly #printed = new Set<string>();

  constructor(
    private readonly terminal: Terminal,
    private readonly asJson: boolean,
  ) {}

  /** Whether the agent has no more to say for now. */
  get isComplete(): boolean {
    return this.state === undefined ? this.#hasMessage : RESTING.includes(this.state);
  }

  add(update: Update): void {
    this.taskId = update.taskId ?? this.taskId;
    this.#contextId = update.contextId ?? this.#contextId;
    this.state = update.state ?? this.state;
    this.#hasMessage ||= update.kind === 'message';
    const hasFailed = FAILED.includes(update.state ?? '');
    if (hasFailed) this.#reason = update.message?.text;
    if (this.asJson) return this.terminal.write(`${toJson(update.result)}\n`);
    for (const artifact of update.artifacts) this.#print(artifact, update.kind === 'task');
    if (update.message && !hasFailed) this.#print(update.message, update.kind === 'task');
  }

  /** Fails unless the task went well, and otherwise says how to go on. */
  conclude(traceId: string): void {
    const { state = '', taskId = '' } = this;
    if (FAILED.includes(state)) {
      const outcome = state === 'failed' ? state : `was ${state}`;
      const reason = this.#reason === undefined ? '.' : `: ${this.#reason}`;
      throw new CommandError(`The agent's task ${outcome}${reason} (task ${taskId}, trace ${traceId})`);
    }
    if (this.asJson) return;
    const context = this.#contextId === undefined ? '' : ` --context ${quoted(this.#contextId)}`;
    if (WAITING.includes(state)) {
      this.terminal.remark(`The task is waiting (${state}). Answer with --task ${quoted(taskId)}${context}`);
    } else if (context) this.terminal.remark(`Continue with${context}`);
  }

  /** A whole task repeats what its updates have said already. */
  #print({ id, text, appends }: Passage, mayRepeat: boolean): void {
    if (id !== undefined && mayRepeat && this.#printed.has(id)) return;
    if (!appends || id !== this.#lastId) this.terminal.endLine();
    this.terminal.write(text);
    this.#lastId = id;
    if (id !== undefined) this.#printed.add(id);
  }
}
