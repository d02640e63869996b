import { isObject, type JsonObject } from '../json/object.js';
import { CardFields as Fields } from './card-fields.js';
import { TASK_STATES, textPart, type Ids, type Part, type TaskState, type Update } from './model.js';
import { isFromUser, Problem, readPart } from './read-part.js';
import { STATES_IN_V1, WRAPPERS } from './write-wire.js';

/** Something that an agent said: a message, an artifact or a piece of one. A file's bytes are as the agent wrote them. */
export interface Passage {
  readonly id: string | undefined;
  readonly parts: readonly Part[];
  /** It goes on from the passage before it. */
  readonly appends: boolean;
}

/** What a client needs from any agent's result, in either version. */
export interface Result extends Ids {
  readonly kind: Update['kind'];
  /** Undefined where there is no task, and `unknown` for one in a state that the protocol does not name. */
  readonly state: TaskState | 'unknown' | undefined;
  readonly artifacts: readonly Passage[];
  readonly message: Passage | undefined;
}

export const stateNamed = (name: unknown): TaskState | undefined =>
  name === 'TASK_STATE_CANCELLED'
    ? 'canceled'
    : TASK_STATES.find((state) => name === state || name === STATES_IN_V1.get(state));

function passageOf(fields: Fields, appends = false): Passage {
  const given = fields.value('parts');
  const parts = (Array.isArray(given) ? given : [])
    .map(readPart)
    .map((part) => (part instanceof Problem ? textPart(`[a part${part.words}]`) : part));
  return { id: fields.text('artifactId') ?? fields.text('messageId'), parts, appends };
}

/** The result of a get is a bare task, and some agents leave `kind` out. */
function unwrap(result: JsonObject): [Update['kind'], Fields] {
  const fields = new Fields(result);
  for (const [kind, wrapper] of Object.entries(WRAPPERS) as [Update['kind'], string][]) {
    if (result.kind === kind) return [kind, fields];
    if (result.kind === undefined && isObject(fields.value(wrapper))) return [kind, fields.object(wrapper)];
  }
  return ['parts' in result ? 'message' : 'task', fields];
}

export function readResult(result: JsonObject): Result {
  const [kind, fields] = unwrap(result);
  const status = fields.object('status');
  const state = status.text('state');
  const artifacts =
    kind === 'artifact-update'
      ? [passageOf(fields.object('artifact'), fields.flag('append'))]
      : fields.objects('artifacts').map((artifact) => passageOf(artifact));
  // Some agents leave their answer only in the history.
  const lastWord = artifacts.length === 0 ? fields.objects('history').slice(-1) : [];
  const message = (kind === 'message' ? [fields] : [status.object('message'), ...lastWord])
    .filter((each) => !isFromUser(each.value('role')))
    .map((each) => passageOf(each))
    .find(({ parts }) => parts.some((part) => part.kind !== 'text' || part.text !== ''));
  return {
    kind,
    taskId: fields.text(kind === 'task' ? 'id' : 'taskId'),
    contextId: fields.text('contextId'),
    state: state === undefined ? undefined : (stateNamed(state) ?? 'unknown'),
    artifacts,
    message,
  };
}
