import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Configuration } from '../../domain/remote-agent/remote-agent.js';
import { DEFAULT_PAGE_SIZE } from '../api/common.js';
import { fail } from '../effects.js';
import { entryWith } from '../history/entry.js';
import { UNKNOWN_CURSOR, type UseCase } from '../use-case.js';
import { locate } from './locate.js';
import { shownEndpoints, shownHeader } from './views.js';

/** An event's new values, under the API's names and without its references to sealed values. */
function changesIn({ card, cardUrl, endpointUrl, headers, connection, ...plain }: Partial<Configuration>) {
  return {
    ...plain,
    endpoints: card && shownEndpoints(card.endpoints),
    agentCardUrl: cardUrl && cardUrl.url,
    endpointUrl: endpointUrl && endpointUrl.url,
    headers: headers?.map(shownHeader),
    connectionId: connection && connection.id,
  };
}

export const getAgentHistory: UseCase<'getAgentHistory', 'journals' | 'agentIndex'> =
  ({ journals, agentIndex }) =>
  (caller, { params, query: { limit = DEFAULT_PAGE_SIZE, cursor = '0' } }) => {
    if (!/^\d{1,9}$/.test(cursor)) return fail(UNKNOWN_CURSOR);
    const [from, to] = [Number(cursor), Number(cursor) + limit];
    return TE.flatMap(locate(journals, caller, params), ({ agent }) => {
      const revisions = agentIndex.get(agent.id)?.streamRevisions ?? [];
      const nextCursor = to < revisions.length ? String(to) : null;
      return pipe(
        revisions.slice(from, to),
        TE.traverseArray((revision) => journals.agents.read(params.folderKey, revision)),
        TE.map((envelopes) => ({ items: envelopes.map(entryWith(changesIn)), nextCursor })),
      );
    });
  };
