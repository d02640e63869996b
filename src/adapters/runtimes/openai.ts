import { isRight } from 'fp-ts/lib/Either.js';
import { inSlices } from '../../application/in-slices.js';
import type { AgentRuntime, ModelEndpoint, TurnRequest } from '../../application/ports/agent-runtime.js';
import { textPart, type Message } from '../../domain/a2a/model.js';
import { isObject, parseJson } from '../../domain/json/parse.js';
import { MAX_BUILT_VALUES, withValuesUpTo, type JsonLimits } from '../../domain/limits.js';
import { Completion, type ToolCall } from './openai-completion.js';
import { chatOf, functionOf, resultText } from './openai-messages.js';
import { post, type Line } from './post.js';

/** Small models rename the one argument, or add others. The agent is then sent all that they wrote. */
function messageIn(call: ToolCall, limits: JsonLimits): string | undefined {
  const parsed = parseJson(call.arguments, limits);
  if (!isRight(parsed) || !isObject(parsed.right)) return undefined;
  const [only, ...others] = Object.values(parsed.right);
  return typeof only === 'string' && others.length === 0 ? only : call.arguments;
}

/** Makes the calls, and gives the messages that tell the model of them. */
async function roundOf(
  turn: TurnRequest,
  { text, reasoning, calls }: Completion,
  limits: JsonLimits,
): Promise<object[]> {
  const messages = calls.map((call) => messageIn(call, limits));
  const results = calls.map(async ({ id, name }, index) => {
    const message = messages[index];
    const result = message === undefined ? undefined : await turn.tools.call(name, [textPart(message)]);
    return {
      role: 'tool',
      tool_call_id: id,
      content: result
        ? await inSlices(resultText(result))
        : 'The call was not made: its arguments must be a JSON object.',
    };
  });
  const asked = calls.map(({ id, name, arguments: given, extra }, index) => ({
    id,
    type: 'function',
    function: { name, arguments: messages[index] === undefined ? '{}' : given },
    extra_content: extra,
  }));
  const said = {
    role: 'assistant',
    content: text || null,
    reasoning_content: reasoning || undefined,
    tool_calls: asked,
  };
  return [said, ...(await Promise.all(results))];
}

function newerHalf(history: readonly Message[]): readonly Message[] {
  const from = history.findIndex(({ role }, index) => role === 'user' && index >= history.length / 2);
  return from < 0 ? [] : history.slice(from);
}

/** A model behind the chat completions API. It is asked again after each round of tool calls, until it asks for none. */
export const openAi =
  (given: Line, { baseUrl, model, apiKey, instructions }: ModelEndpoint): AgentRuntime =>
  async (turn) => {
    const line = { ...given, limits: withValuesUpTo(MAX_BUILT_VALUES, given.limits) };
    const url = new URL(baseUrl);
    url.pathname = url.pathname.replace(/\/*(\/chat\/completions\/?)?$/, '/chat/completions');
    const tools = (await turn.tools.offers()).map(functionOf);
    const rounds: object[] = [];
    let [history, hasSpoken, roundsLeft] = [await turn.history(), false, turn.tools.callsLeft];

    for (;;) {
      const mayCall = Math.min(roundsLeft, turn.tools.callsLeft) > 0;
      const messages = [...(await inSlices(chatOf(instructions, [...history, turn.message]))), ...rounds];
      const body = {
        model,
        messages,
        stream: true,
        ...(tools.length > 0 && { tools, tool_choice: mayCall ? undefined : 'none' }),
      };
      const completion: Completion = new Completion(turn, hasSpoken ? '\n\n' : '');
      const fault = await post(
        line,
        turn,
        { who: 'the model endpoint', url, bearer: apiKey?.reveal(), body },
        completion,
      );
      // That is how a server says that the conversation has outgrown its model.
      if (fault?.wasRefused && !completion.isComplete && history.length > 0) {
        history = newerHalf(history);
        continue;
      }
      // A message that has been acted on stays in the history, or a later turn might act on it again.
      if (fault) return rounds.length > 0 ? { ...fault, wasRefused: undefined } : fault;
      if (!completion.isComplete) return { problem: "the model's answer broke off" };
      if (completion.calls.length === 0) return undefined;
      if (!mayCall) return { problem: 'the model went past its limit of tool calls' };
      hasSpoken ||= completion.text !== '';
      roundsLeft--;
      rounds.push(...(await roundOf(turn, completion, line.limits)));
    }
  };
