import { hasFailed, isUnderWay, isWaiting, textOf, type Ids } from '../../../domain/a2a/model.js';
import type { Passage, Result } from '../../../domain/a2a/read-result.js';
import { CommandError } from '../command-error.js';
import type { Terminal } from '../terminal.js';
import { toJson } from '../text.js';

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
  readonly #artifacts = new Set<string | undefined>();

  constructor(
    private readonly terminal: Terminal,
    private readonly asJson: boolean,
  ) {}

  /** Whether the agent has no more to say for now. */
  get isComplete(): boolean {
    return this.state === undefined ? this.#hasMessage : this.state !== 'unknown' && !isUnderWay(this.state);
  }

  /** What the next message names, to go on from here. */
  get thread(): Ids {
    return { contextId: this.#contextId, taskId: isWaiting(this.state) ? this.taskId : undefined };
  }

  /** `wire` is the result as the agent wrote it. */
  add(update: Result, wire: object): void {
    this.taskId = update.taskId ?? this.taskId;
    this.#contextId = update.contextId ?? this.#contextId;
    this.state = update.state ?? this.state;
    this.#hasMessage ||= update.kind === 'message';
    const isFailure = hasFailed(update.state);
    if (isFailure) this.#reason = update.message && textOf(update.message.parts);
    if (this.asJson) return this.terminal.write(`${toJson(wire)}\n`);
    for (const artifact of update.artifacts) {
      this.#print(artifact, update.kind === 'task');
      this.#artifacts.add(artifact.id);
    }
    // A deployed agent streams its reply as an artifact, and then gives it whole as a message of the same id.
    const { message } = update;
    if (message && !isFailure) this.#print(message, update.kind === 'task' || this.#artifacts.has(message.id));
  }

  /** Fails unless the task went well. */
  conclude(traceId: string): void {
    const { state = '', taskId = '' } = this;
    if (hasFailed(state)) {
      const outcome = state === 'failed' ? state : `was ${state}`;
      const reason = this.#reason === undefined ? '.' : `: ${this.#reason}`;
      throw new CommandError(`The agent's task ${outcome}${reason} (task ${taskId}, trace ${traceId})`);
    }
  }

  sayHowToGoOn(): void {
    const { state = '', taskId = '' } = this;
    if (this.asJson) return;
    const context = this.#contextId === undefined ? '' : ` --context ${quoted(this.#contextId)}`;
    if (isWaiting(state)) {
      this.terminal.remark(`The task is waiting (${state}). Answer with --task ${quoted(taskId)}${context}`);
    } else if (context) this.terminal.remark(`Continue with${context}`);
  }

  /** A whole task repeats what its updates have said already. */
  #print({ id, parts, appends }: Passage, mayRepeat: boolean): void {
    if (id !== undefined && mayRepeat && this.#printed.has(id)) return;
    if (!appends || id !== this.#lastId || parts[0]?.kind !== 'text') this.terminal.endLine();
    this.terminal.write(textOf(parts));
    this.#lastId = id;
    if (id !== undefined) this.#printed.add(id);
  }
}
