import type { AgentFunction } from '../../adapters/runtimes/in-process.js';
import { textOf } from '../../domain/a2a/model.js';

/** Stands where a model would: it remembers the conversation, and passes each question on to its first tool. */
export const concierge: AgentFunction = async function* (turn) {
  const [first] = await turn.history();
  if (first) yield `You first asked "${textOf(first.parts)}" `;
  const [tool] = await turn.tools.offers();
  if (!tool) return;
  yield `I asked ${tool.name}, and it says: `;
  yield textOf((await turn.tools.call(tool.name, turn.message.parts)).parts);
};
