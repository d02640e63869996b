import type { TurnFault, TurnRequest } from '../../application/ports/agent-runtime.js';
import { CardFields as Fields } from '../../domain/a2a/card-fields.js';

export interface ToolCall {
  id: string;
  name: string;
  arguments: string;
}

const MAX_CALLS_AT_ONCE = 128;
const MAX_CALLS_LENGTH = 2 ** 20;

const textIn = (fields: Fields, name: string): string => {
  const value = fields.value(name);
  return typeof value === 'string' ? value : '';
};

/** One answer of the model, put together from a stream's pieces or taken whole. Its text is said as it comes. */
export class Completion {
  text = '';
  readonly calls: ToolCall[] = [];
  /** A stream that stops without saying so has broken off. */
  isComplete = false;
  readonly #byIndex = new Map<unknown, ToolCall>();
  #callsLength = 0;

  /** `separator` goes between what the turn has said already and this. */
  constructor(
    private readonly turn: TurnRequest,
    private readonly separator: string,
  ) {}

  readonly hear = (document: unknown, isWhole: boolean): TurnFault | undefined => {
    const fields = new Fields(document);
    if (fields.value('error') !== undefined) return { problem: 'the model endpoint reported an error' };
    const [choice] = fields.objects('choices');
    if (isWhole && !choice) return { problem: 'the answer of the model endpoint is not a chat completion' };
    const reason = choice?.text('finishReason');
    this.isComplete ||= isWhole || document === '[DONE]' || reason !== undefined;
    if (!choice) return undefined;

    const said = choice.object(isWhole ? 'message' : 'delta');
    this.#say(textIn(said, 'content') + textIn(said, 'refusal'));
    for (const piece of said.objects('toolCalls')) this.#addToCall(piece);
    if (this.calls.length > MAX_CALLS_AT_ONCE || this.#callsLength > MAX_CALLS_LENGTH) {
      return { problem: 'the model asked for more of its tools at once than is allowed' };
    }
    if (reason === 'content_filter')
      return { problem: "the model's content filter stopped the reply", wasRefused: true };
    if (reason === 'length') this.#say('\n[The model reached its length limit here.]');
    return undefined;
  };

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
    this.#callsLength += text.length;
  }
}
