import { isDeepStrictEqual } from 'node:util';
import { readChanges } from '../../../../application/remote-agent/read-changes.js';
import { parseCard, readCard, withQueriesMasked } from '../../../../domain/a2a/card.js';
import type { Limits } from '../../../../domain/limits.js';
import type { AgentEntry } from '../format.js';
import { checked, Problem, within } from '../problem.js';
import { storedCard, type AgentState } from '../snapshot.js';
import type { FolderScope } from './foundations.js';
import type { Plan } from './plan.js';
import { shownUrl, type Secrets } from './secrets.js';

/** Sizes are the gateway's own settings, so only it can judge them. */
export const ANY_SIZE = {
  maxCardBytes: Infinity,
  maxHeaders: Infinity,
  maxHeaderBytes: Infinity,
  maxJsonDepth: 1000,
  maxJsonValues: Infinity,
  maxIdBytes: Infinity,
} as Limits;

/** One agent of the file, while it is being planned. */
export interface AgentDraft {
  readonly plan: Plan;
  readonly scope: FolderScope;
  readonly entry: AgentEntry;
  readonly at: string;
  readonly what: string;
  readonly current: AgentState | undefined;
  readonly secrets: Secrets;
}

export interface PlannedCard {
  /** Neither, if the stored card stays. */
  readonly body: { readonly agentCardUrl?: string; readonly agentCardJson?: string };
  readonly url: string | null;
  readonly isReplaced: boolean;
  /** Those of a card that is yet to be fetched are unknown. */
  readonly endpoints: readonly string[];
}

const endpointsOf = (at: string, card: unknown) => checked(at, readCard(card)).endpoints.map(({ url }) => url.href);

/** The gateway fetches a card only from a URL that is new to it, so a stored card never changes by itself. */
async function cardByUrl(
  { plan, scope, entry, at, current, secrets }: AgentDraft,
  given: Required<AgentEntry>['agentCardUrl'],
) {
  const url = await secrets.url('agentCardUrl', given, current?.agentCardUrl);
  const stays = current?.agentCardUrl === shownUrl(url);
  const liftsOverride = stays && current.endpointUrl && !entry.endpointUrl;
  return {
    body: url === current?.agentCardUrl ? {} : { agentCardUrl: url },
    url: shownUrl(url),
    isReplaced: !stays,
    endpoints: liftsOverride
      ? endpointsOf(at, await storedCard(plan.given.api, scope.folder.id, entry.slug))
      : ((stays ? current.endpoints : undefined)?.map((endpoint) => endpoint.url) ?? []),
  };
}

export async function planCard(draft: AgentDraft): Promise<PlannedCard> {
  const { plan, scope, entry, at, current, secrets } = draft;
  const { agentCardUrl, agentCardJson: json, agentCardFile: path } = entry;
  if ([agentCardUrl, json, path].filter((each) => each !== undefined).length !== 1) {
    throw new Problem(at, 'An agent needs exactly one of agentCardUrl, agentCardFile and agentCardJson.');
  }
  if (agentCardUrl !== undefined) return cardByUrl(draft, agentCardUrl);

  const where = within(at, path ? 'agentCardFile' : 'agentCardJson');
  const inline = typeof json === 'string' ? json : JSON.stringify(json);
  const text = path ? await plan.given.source.readNamed(path, where, 'agentCardFile') : inline;
  const card = checked(where, parseCard(text, ANY_SIZE));
  const shown = withQueriesMasked(card);
  const stored = current?.agentCardUrl === null && (await storedCard(plan.given.api, scope.folder.id, entry.slug));
  const isReplaced = !isDeepStrictEqual(shown, stored);
  const hasQueries = !isDeepStrictEqual(shown, card.published);
  if (hasQueries) secrets.note("the queries of the card's URLs", path ? `the file ${path}` : 'the file itself');

  const body = isReplaced || hasQueries ? { agentCardJson: text } : {};
  checked(where, readChanges(body, undefined, ANY_SIZE));
  return { body, url: null, isReplaced, endpoints: card.endpoints.map(({ url }) => url.href) };
}
