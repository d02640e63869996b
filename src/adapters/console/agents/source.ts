import { isLeft } from 'fp-ts/lib/Either.js';
import { headerLinesIn, readHeaderLines } from '../../../domain/remote-agent/header-lines.js';
import type { Agent } from './agent.js';

/** Where an agent's card comes from and how the agent is reached, as a form holds it. */
export function sourceOf(agent?: Agent) {
  const from: 'url' | 'json' = agent?.agentCardUrl === null ? 'json' : 'url';
  return {
    from,
    cardUrl: agent?.agentCardUrl ?? '',
    cardJson: '',
    endpointUrl: agent?.endpointUrl ?? '',
    relayId: agent?.relayId ?? '',
    connectionId: agent?.connectionId ?? '',
    headers: (agent?.headers ?? []).map(({ name, value }) => `${name}: ${value}`).join('\n'),
  };
}
export type Source = ReturnType<typeof sourceOf>;

/** The same as the API takes it. It throws if a line is no header. */
export function sourceBody({ from, cardUrl, cardJson, endpointUrl, relayId, connectionId, ...typed }: Source) {
  const headers = readHeaderLines(headerLinesIn(typed.headers, 'the headers'));
  if (isLeft(headers)) throw new Error(headers.left);
  return {
    // With no new card pasted, the stored one stays.
    ...(from === 'url' ? { agentCardUrl: cardUrl.trim() } : cardJson !== '' && { agentCardJson: cardJson }),
    endpointUrl: endpointUrl.trim() || null,
    relayId: relayId || null,
    connectionId: connectionId || null,
    headers: headers.right,
  };
}
