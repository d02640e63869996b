import type { TurnFault, TurnRequest } from '../../application/ports/agent-runtime.js';
import { CardFields as Fields } from '../../domain/a2a/card-fields.js';
import type { Listener } from './post.js';

export interface ToolCall {
  id: string;
  name: string;
  arguments: string;
  /** A provider's own, such as a signature, which it wants back. */
  extra?: unknown;
}

const MAX_CALLS_AT_ONCE = 128;
const MAX_UNSAID_LENGTH = 2 ** 20;

/** Some servers give text as a list of parts. */
function textIn(fields: Fields, name: string): string {
  const value = fields.value(name);
  return typeof value === 'string'
    ? value
    : fields
        .objects(name)
        .map((part) => textIn(part, 'text'))
        .join('');
}

/** The reasons for an ending that leave the answer unfinished, or unfit to be given. */
const BAD_ENDINGS: Readonly<Partial<Record<string, TurnFault>>> = {
  content_filter: { problem: "the model's content filter stopped the reply", wasRefused: true },
  error: { problem: 'the model endpoint reported an error' },
  abort: { problem: "the model's answer broke off" },
  insufficient_system_resource: { problem: "the model's answer broke off" },
};

/** One answer of the model, put together from a stream's pieces or taken whole. Its text is said as it comes. */
export class Completion implements Listener {
  text = '';
  /** Not part of the reply. Some models want it back with their tool calls. */
  reasoning = '';
  readonly calls: ToolCall[] = [];
  hasAll = false;
  /** A stream that stops without saying so has broken off. */
  isComplete = false;
  readonly #byIndex = new Map<unknown, ToolCall>();
  #unsaidLength = 0;

  /** `separator` goes between what the turn has said already and this. */
  constructor(
    private readonly turn: TurnRequest,
    private readonly separator: string,
  ) {}

  hear(document: unknown, isWhole: boolean): TurnFault | undefined {
    const fields = new Fields(document);
    if (fields.value('error') || fields.text('object') === 'error') return BAD_ENDINGS.error;
    const [choice] = fields.objects('choices');
    if (isWhole && !choice) return { problem: 'the answer of the model endpoint is not a chat completion' };
    const reason = choice?.text('finishReason');
    this.hasAll = isWhole || document === '[DONE]';
    this.isComplete ||= this.hasAll || reason !== undefined;
    if (!choice) return undefined;

    const said = choice.object(isWhole ? 'message' : 'delta');
    this.#say(textIn(said, 'content') + textIn(said, 'refusal'));
    if (this.reasoning.length < MAX_UNSAID_LENGTH) this.reasoning += textIn(said, 'reasoningContent');
    for (const piece of said.objects('toolCalls')) this.#addToCall(piece);
    if (this.calls.length > MAX_CALLS_AT_ONCE || this.#unsaidLength > MAX_UNSAID_LENGTH) {
      return { problem: 'the model asked for more of its tools at once than is allowed' };
    }
    if (reason !== 'length')
      return reason !== undefined && Object.hasOwn(BAD_ENDINGS, reason) ? BAD_ENDINGS[reason] : undefined;
    // Half an instruction must not reach an agent.
    if (this.calls.length > 0) return { problem: 'the model reached its length limit in the middle of a tool call' };
    this.#say('\n[The model reached its length limit here.]');
    return undefined;
  }

  #say(text: string): void {
    if (text === '') return;
    this.turn.say(this.text === '' ? this.separator + text : text);
    this.text += text;
  }

  /** Pieces of one call share an index. Some servers give every call the same one, and tell them apart by id. */
  #addToCall(piece: Fields): void {
    const [index, id, given] = [piece.value('index'), piece.text('id'), piece.object('function')];
    let call = this.#byIndex.get(index);
    if (!call || (id !== undefined && id !== call.id)) {
      call = { id: id ?? `call_${this.calls.length}`, name: '', arguments: '' };
      this.calls.push(call);
      this.#byIndex.set(index, call);
    }
    const more = given.value('arguments') ?? '';
    const text = typeof more === 'string' ? more : JSON.stringify(more);
    call.name ||= textIn(given, 'name');
    call.arguments += text;
    call.extra ??= piece.value('extraContent');
    this.#unsaidLength += text.length;
  }
}
