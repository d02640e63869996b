import type { TrustedRuntime, TurnFault, TurnRequest } from '../../application/ports/agent-runtime.js';
import type { Part } from '../../domain/a2a/model.js';
import { readParts } from '../../domain/a2a/read-message.js';
import { Problem } from '../../domain/a2a/read-part.js';
import { WRITERS } from '../../domain/a2a/write-wire.js';
import { isObject } from '../../domain/json/parse.js';
import type { Sliced } from '../../domain/sliced.js';
import { post, type Line, type Listener } from './post.js';

const WHO = 'the agent service';
const wire = WRITERS['1.0'];

const unusable = (problem: string): TurnFault => ({ problem: `the answer of ${WHO} cannot be used: ${problem}` });

const isPlainText = (part: Part): part is Part & { kind: 'text' } =>
  part.kind === 'text' && (part.metadata ?? part.mediaType ?? part.filename) === undefined;

/** One answer of the service, from one document or from a stream of them. */
class Step implements Listener {
  readonly calls: { readonly tool: string; readonly parts: readonly Part[] }[] = [];
  /** The service's own, and given back to it with the results. */
  state: unknown;
  hasAll = false;

  constructor(private readonly turn: TurnRequest) {}

  *hear(document: unknown, isWhole: boolean): Sliced<TurnFault | undefined> {
    if (!isObject(document)) return unusable('it must be a JSON object');
    const { parts: given = [], toolCalls = [], state = this.state, done = isWhole, ...rest } = document;
    if (Object.keys(rest).length > 0) return unusable('it has a field other than parts, toolCalls, state and done');
    const parts = yield* readParts(given);
    if (parts instanceof Problem) return unusable(parts.within('parts').words);
    if (!Array.isArray(toolCalls)) return unusable('toolCalls must be a list');
    for (const call of toolCalls as unknown[]) {
      if (!isObject(call) || typeof call.tool !== 'string') return unusable('each of toolCalls must name a tool');
      const sent = yield* readParts(call.parts);
      if (sent instanceof Problem) return unusable(sent.within("a tool call's parts").words);
      if (this.calls.push({ tool: call.tool, parts: sent }) > this.turn.tools.callsLeft) {
        return unusable('it asks for more tool calls than toolCallsLeft');
      }
    }
    for (const part of parts) this.turn.say(!isWhole && isPlainText(part) ? part.text : part);
    this.state = state;
    this.hasAll = done === true;
    return undefined;
  }
}

/** An agent service of the operator's. It is asked again after each round of tool calls, until it asks for none. */
export const service =
  (line: Line, url: URL): TrustedRuntime =>
  async (turn, token) => {
    const { deployment, tenant, folderKey, taskId, contextId, caller } = turn;
    const [message, ...history] = [turn.message, ...(await turn.history())].map((each) => wire.message(each, {}));
    const tools = await turn.tools.offers();
    const toolResults: object[] = [];

    for (let state: unknown; ;) {
      const step = new Step(turn);
      const toolCallsLeft = turn.tools.callsLeft;
      const body = {
        deployment,
        tenant,
        folderKey,
        taskId,
        contextId,
        caller,
        message,
        history,
        tools,
        toolCallsLeft,
        toolResults,
        state,
      };
      const fault = await post(line, turn, { who: WHO, url, bearer: token.reveal(), body }, step);
      if (fault) return fault;
      if (!step.hasAll) return { problem: `the answer of ${WHO} broke off` };
      if (step.calls.length === 0) return undefined;

      const results = step.calls.map(async ({ tool, parts }) => {
        const result = await turn.tools.call(tool, parts);
        return { tool, outcome: result.outcome, parts: wire.parts(result.parts) };
      });
      toolResults.push(...(await Promise.all(results)));
      ({ state } = step);
    }
  };
