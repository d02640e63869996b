import { isJsonObject } from '../json/verbatim.js';
import {
  isUnderWay,
  TASK_STATES,
  type Artifact,
  type Ids,
  type Message,
  type Part,
  type Status,
  type Task,
  type Update,
} from './model.js';
import type { Version } from './version.js';

export const METHODS = {
  '0.3': { send: 'message/send', stream: 'message/stream', get: 'tasks/get', cancel: 'tasks/cancel' },
  '1.0': { send: 'SendMessage', stream: 'SendStreamingMessage', get: 'GetTask', cancel: 'CancelTask' },
} as const satisfies Record<Version, unknown>;

export type Verb = keyof (typeof METHODS)[Version];

/** What a result can be: its `kind` in 0.3, and the member that wraps it in 1.0. */
export const WRAPPERS = {
  task: 'task',
  message: 'message',
  'status-update': 'statusUpdate',
  'artifact-update': 'artifactUpdate',
} as const satisfies Record<Update['kind'], string>;

export const STATES_IN_V1 = new Map(
  TASK_STATES.map((state) => [state, `TASK_STATE_${state.toUpperCase().replace('-', '_')}`]),
);

function partIn03(part: Part): object {
  const { metadata, filename: name, mediaType: mimeType } = part;
  if (part.kind === 'text') return { kind: 'text', text: part.text, metadata };
  // 0.3 has room for an object only.
  if (part.kind === 'data')
    return { kind: 'data', data: isJsonObject(part.data) ? part.data : { value: part.data }, metadata };
  const file = part.kind === 'file' ? { bytes: part.bytes, name, mimeType } : { uri: part.url, name, mimeType };
  return { kind: 'file', file, metadata };
}

function partIn1(part: Part): object {
  const { metadata, filename, mediaType } = part;
  if (part.kind === 'text') return { text: part.text, filename, mediaType, metadata };
  if (part.kind === 'data') return { data: part.data, filename, mediaType, metadata };
  return part.kind === 'file'
    ? { raw: part.bytes, filename, mediaType, metadata }
    : { url: part.url, filename, mediaType, metadata };
}

/** Writes the model in one version's form, for `stringify`, which leaves out what is undefined. */
class Writer {
  readonly #isTagged: boolean;
  readonly #part: (part: Part) => object;

  constructor(version: Version) {
    this.#isTagged = version === '0.3';
    this.#part = this.#isTagged ? partIn03 : partIn1;
  }

  parts(parts: readonly Part[]): object[] {
    return parts.map(this.#part);
  }

  message({ messageId, role, parts, metadata, extensions, referenceTaskIds }: Message, { taskId, contextId }: Ids) {
    return {
      kind: this.#tag('message'),
      messageId,
      role: this.#isTagged ? role : role === 'user' ? 'ROLE_USER' : 'ROLE_AGENT',
      parts: this.parts(parts),
      taskId,
      contextId,
      metadata,
      extensions,
      referenceTaskIds,
    };
  }

  /** The history comes last, so that a long one can be written in pieces. */
  task(task: Task) {
    return {
      kind: this.#tag('task'),
      id: task.taskId,
      contextId: task.contextId,
      status: this.#status(task.status, task),
      artifacts: task.artifacts?.map((artifact) => this.#artifact(artifact)),
      history: task.history?.map((message) => this.message(message, task)),
    };
  }

  /** The result of a send, or one event of a stream. */
  update(update: Update): object {
    const fields = this.#fieldsOf(update);
    return this.#isTagged ? fields : { [WRAPPERS[update.kind]]: fields };
  }

  /** The params of a send that waits for the answer. 1.0 does so by default, and 0.3 leaves it to the agent. */
  send(message: Message, ids: Ids): object {
    return { message: this.message(message, ids), configuration: this.#isTagged ? { blocking: true } : undefined };
  }

  #fieldsOf(update: Update): object {
    if (update.kind === 'task') return this.task(update);
    if (update.kind === 'message') return this.message(update.message, update);
    const [kind, { taskId, contextId }] = [this.#tag(update.kind), update];
    if (update.kind === 'artifact-update') {
      const { artifact, append, lastChunk } = update;
      return { kind, taskId, contextId, artifact: this.#artifact(artifact), append, lastChunk };
    }
    const final = this.#isTagged ? !isUnderWay(update.status.state) : undefined;
    return { kind, taskId, contextId, status: this.#status(update.status, update), final };
  }

  #status({ state, message, timestamp }: Status, ids: Ids): object {
    return {
      state: this.#isTagged ? state : STATES_IN_V1.get(state),
      message: message && this.message(message, ids),
      timestamp,
    };
  }

  #artifact({ artifactId, parts }: Artifact): object {
    return { artifactId, parts: this.parts(parts) };
  }

  #tag(kind: string): string | undefined {
    return this.#isTagged ? kind : undefined;
  }
}

export type { Writer };
export const WRITERS: Readonly<Record<Version, Writer>> = { '0.3': new Writer('0.3'), '1.0': new Writer('1.0') };

/** A whole request. In 1.0 it must echo the `tenant` of the card's interface. */
export const rpcRequest = (
  { version, tenant }: { version: Version; tenant: string | undefined },
  verb: Verb,
  params: object,
) => ({
  jsonrpc: '2.0',
  id: 1,
  method: METHODS[version][verb],
  params: version === '0.3' ? params : { ...params, tenant },
});
