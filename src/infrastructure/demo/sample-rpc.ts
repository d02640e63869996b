import type { ServerResponse } from 'node:http';
import { CardFields as Fields } from '../../domain/a2a/card-fields.js';
import { textPart, type Task, type Update } from '../../domain/a2a/model.js';
import { VERSIONS, type Version } from '../../domain/a2a/version.js';
import { METHODS, WRITERS } from '../../domain/a2a/write-wire.js';
import { isObject } from '../../domain/json/parse.js';
import type { SampleTask, SampleTasks } from './sample-tasks.js';

type Outcome = { readonly result: object } | { readonly error: { readonly code: number; readonly message: string } };

const failure = (code: number, message: string): Outcome => ({ error: { code, message } });
const NOT_FOUND = failure(-32001, 'Task not found');

const written = (version: Version, update: Update): Outcome => ({ result: WRITERS[version].update(update) });

const artifactOf = ({ artifactId }: SampleTask, text: string) => ({ artifactId, parts: [textPart(text)] });

const snapshot = (task: SampleTask): Task => ({
  taskId: task.id,
  contextId: task.contextId,
  status: { state: task.state },
  artifacts: task.answer === '' ? [] : [artifactOf(task, task.answer)],
});

/** Emits all but the last event, which it returns. */
async function stream(version: Version, task: SampleTask, emit: (outcome: Outcome) => void): Promise<Outcome> {
  const ids = { taskId: task.id, contextId: task.contextId };
  emit(written(version, { kind: 'task', ...snapshot(task) }));
  task.onWords = (text, isFirst, lastChunk) =>
    emit(
      written(version, {
        kind: 'artifact-update',
        ...ids,
        artifact: artifactOf(task, text),
        append: !isFirst,
        lastChunk,
      }),
    );
  await task.ended;
  task.onWords = undefined;
  return written(version, { kind: 'status-update', ...ids, status: { state: task.state } });
}

/** The method's name tells the version, and the answer is in the same one. */
async function run(tasks: SampleTasks, request: Fields, emit: (outcome: Outcome) => void): Promise<Outcome> {
  const method = request.text('method');
  const version = VERSIONS.find((each) => Object.values<unknown>(METHODS[each]).includes(method));
  if (!version) return failure(-32601, 'The sample agent can only send, stream, get and cancel');
  const [methods, params] = [METHODS[version], request.object('params')];

  if (method === methods.get || method === methods.cancel) {
    const task = tasks.get(params.text('id'));
    if (!task) return NOT_FOUND;
    if (method === methods.cancel) {
      if (task.state !== 'working') return failure(-32002, 'The task has already ended');
      task.cancel();
    }
    return { result: WRITERS[version].task(snapshot(task)) };
  }

  const [message, configuration] = [params.object('message'), params.object('configuration')];
  const taskId = message.text('taskId');
  if (taskId !== undefined) return tasks.get(taskId) ? failure(-32004, 'The task takes no more messages') : NOT_FOUND;
  const texts = message.objects('parts').flatMap((part) => part.text('text') ?? []);
  if (texts.length === 0) return failure(-32602, 'The message needs a text part');

  const task = tasks.start(message.text('contextId'), texts.join(' '));
  if (method === methods.stream) return stream(version, task, emit);
  if (configuration.value('blocking') !== false && !configuration.flag('returnImmediately')) await task.ended;
  return written(version, { kind: 'task', ...snapshot(task) });
}

export function sendJson(response: ServerResponse, body: unknown): void {
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export async function answerRpc(tasks: SampleTasks, request: unknown, response: ServerResponse): Promise<void> {
  const id = isObject(request) ? (request.id ?? null) : null;
  const reply = (outcome: Outcome) => ({ jsonrpc: '2.0', id, ...outcome });
  const emit = (outcome: Outcome) => {
    if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(`data: ${JSON.stringify(reply(outcome))}\n\n`);
  };
  const last = isObject(request) ? await run(tasks, new Fields(request), emit) : failure(-32700, 'Send a JSON object');
  if (!response.headersSent) return sendJson(response, reply(last));
  emit(last);
  response.end();
}
