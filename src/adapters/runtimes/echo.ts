import type { AgentRuntime } from '../../application/ports/agent-runtime.js';

/** Answers with the parts that it was sent. */
export const echo: AgentRuntime = (turn) => {
  for (const part of turn.message.parts) turn.say(part);
  return Promise.resolve(undefined);
};
