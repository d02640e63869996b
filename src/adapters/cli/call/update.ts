import { CardFields as Fields } from '../../../domain/a2a/card-fields.js';
import { isObject, type JsonObject } from '../../../domain/json/parse.js';
import { stateFromWire, WRAPPERS, type Kind } from './wire.js';

/** Something that the agent said: a message, an artifact or a piece of one. */
export interface Passage {
  readonly id: string | undefined;
  readonly text: string;
  /** It goes on from the passage before it. */
  readonly appends: boolean;
}

/** A result of either version, reduced to what a terminal shows. */
export interface Update {
  readonly result: JsonObject;
  readonly kind: Kind;
  readonly taskId: string | undefined;
  readonly contextId: string | undefined;
  readonly state: string | undefined;
  readonly artifacts: readonly Passage[];
  readonly message: Passage | undefined;
}

function partText(part: Fields): string {
  const [text, data] = [part.value('text'), part.value('data')];
  if (typeof text === 'string') return text;
  if (data !== undefined) return `${JSON.stringify(data)}\n`;
  const file = part.object('file');
  const facts = [
    part.text('filename') ?? file.text('name'),
    part.text('mediaType') ?? file.text('mimeType'),
    part.text('url') ?? file.text('uri') ?? 'content with --json',
  ];
  return `[file: ${facts.filter(Boolean).join(', ')}]\n`;
}

/** Text parts run on, as pieces of a streamed answer do. Any other part gets a line to itself. */
function passageOf(fields: Fields, appends = false): Passage {
  let text = '';
  for (const part of fields.objects('parts')) {
    const needsBreak = typeof part.value('text') !== 'string' && /[^\n]/.test(text.slice(-1));
    text += (needsBreak ? '\n' : '') + partText(part);
  }
  return { id: fields.text('artifactId') ?? fields.text('messageId'), text, appends };
}

const isFromAgent = (message: Fields): boolean => !/user$/i.test(message.text('role') ?? '');

/** The result of a get is a bare task, and some agents leave `kind` out. */
function unwrap(result: JsonObject): [Kind, Fields] {
  const fields = new Fields(result);
  for (const [kind, wrapper] of Object.entries(WRAPPERS) as [Kind, string][]) {
    if (result.kind === kind) return [kind, fields];
    if (result.kind === undefined && isObject(fields.value(wrapper))) return [kind, fields.object(wrapper)];
  }
  return ['parts' in result ? 'message' : 'task', fields];
}

export function readUpdate(result: JsonObject): Update {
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
    .filter(isFromAgent)
    .map((each) => passageOf(each))
    .find(({ text }) => text !== '');
  return {
    result,
    kind,
    taskId: fields.text(kind === 'task' ? 'id' : 'taskId'),
    contextId: fields.text('contextId'),
    state: state && stateFromWire(state),
    artifacts,
    message,
  };
}
