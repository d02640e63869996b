import { isLeft } from 'fp-ts/lib/Either.js';
import { readCard, type AgentCard } from '../../domain/a2a/card.js';
import type { Failure } from '../../domain/failure.js';
import type { HeaderList, Target } from './upstream.js';

export interface CardRequest extends Pick<Target, 'tenant' | 'relayId' | 'timeouts'> {
  /** The card's own URL, or the agent's base URL. */
  readonly url: URL;
  readonly headers: HeaderList;
}

export type CardResult =
  { readonly outcome: 'found'; readonly card: AgentCard } | { readonly outcome: 'failed'; readonly failure: Failure };

export interface CardSource {
  /** Sends the headers to the URL's origin and to no other. */
  fetch(request: CardRequest): Promise<CardResult>;
}

/** The answer for a card that is this JSON value. */
export function cardHolding(published: unknown): CardResult {
  const card = readCard(published);
  return isLeft(card) ? { outcome: 'failed', failure: card.left } : { outcome: 'found', card: card.right };
}
