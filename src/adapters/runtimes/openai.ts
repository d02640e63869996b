import type { AgentRuntime, ModelEndpoint, ToolResult, TurnRequest } from '../../application/ports/agent-runtime.js';
import { textPart, type Part } from '../../domain/a2a/model.js';
import { isObject, parseJson } from '../../domain/json/parse.js';
import type { JsonLimits } from '../../domain/limits.js';
import { Completion, type ToolCall } from './openai-completion.js';
import { chatOf, functionOf, resultText } from './openai-messages.js';
import { post, type Line } from './post.js';

/** Small models rename the one argument, or write none that can be read. The agent is then sent what they did write. */
function messageIn(call: ToolCall, limits: JsonLimits): Part {
  const parsed = parseJson(call.arguments, limits);
  const values = parsed._tag === 'Right' && isObject(parsed.right) ? Object.values(parsed.right) : [];
  return textPart(values.length === 1 && typeof values[0] === 'string' ? values[0] : call.arguments);
}

async function stepOf(turn: TurnRequest, { text, calls }: Completion, limits: JsonLimits): Promise<object[]> {
  const results: ToolResult[] = await Promise.all(
    calls.map((call) => turn.tools.call(call.name, [messageIn(call, limits)])),
  );
  const asked = calls.map(({ id, ...call }) => ({ id, type: 'function', function: call }));
  return [
    { role: 'assistant', content: text === '' ? null : text, tool_calls: asked },
    ...results.map((result, index) => ({ role: 'tool', tool_call_id: calls[index]?.id, content: resultText(result) })),
  ];
}

/** A model behind the chat completions API. It is asked again after each round of tool calls, until it asks for none. */
export const openAi =
  (line: Line, { baseUrl, model, apiKey, instructions }: ModelEndpoint): AgentRuntime =>
  async (turn) => {
    const url = new URL(baseUrl);
    url.pathname = url.pathname.replace(/\/*(\/chat\/completions\/?)?$/, '/chat/completions');
    const messages = chatOf(instructions, [...(await turn.history()), turn.message]);
    const tools = (await turn.tools.offers()).map(functionOf);

    for (let hasSpoken = false; ;) {
      const completion: Completion = new Completion(turn, hasSpoken ? '\n\n' : '');
      const offer = tools.length > 0 && { tools, tool_choice: turn.tools.callsLeft > 0 ? undefined : 'none' };
      const request = {
        who: 'the model endpoint',
        url,
        bearer: apiKey?.reveal(),
        body: { model, messages, stream: true, ...offer },
      };
      const fault = await post(line, turn, request, completion.hear);
      if (fault) return fault;
      if (!completion.isComplete) return { problem: "the model's answer broke off" };
      if (completion.calls.length === 0) return undefined;
      hasSpoken ||= completion.text !== '';
      messages.push(...(await stepOf(turn, completion, line.limits)));
    }
  };
