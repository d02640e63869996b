import type { Piece, TrustedRuntime, TurnRequest } from '../../application/ports/agent-runtime.js';
import type { Secret } from '../../domain/secret.js';

type Answer = Piece | Iterable<Piece> | AsyncIterable<Piece> | undefined;

/** An agent in the embedder's own process. It returns its reply, yields it in pieces, or says it through the turn. */
export type AgentFunction = (turn: TurnRequest, token: Secret) => Answer | Promise<Answer>;

export const inProcess =
  (agent: AgentFunction): TrustedRuntime =>
  async (turn, token) => {
    const answer = (await agent(turn, token)) ?? [];
    for await (const piece of typeof answer === 'string' || 'kind' in answer ? [answer] : answer) {
      if (turn.signal.aborted) break;
      turn.say(piece);
    }
    return undefined;
  };
