import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { AgentCard } from '../../domain/a2a/card.js';
import type { AgentId } from '../../domain/names.js';
import { keptUnseen, type AgentEdit } from '../../domain/remote-agent/decisions.js';
import { mergeHeaders } from '../../domain/remote-agent/headers.js';
import { maySend, newDestinations, type Editor } from '../../domain/remote-agent/moves.js';
import type { RemoteAgent } from '../../domain/remote-agent/remote-agent.js';
import type { Attempt } from '../effects.js';
import type { StoredValue } from '../ports/event-store.js';
import { timeoutsOf } from '../projections/prepared-agents.js';
import type { Services } from '../services.js';
import type { Caller } from '../use-case.js';
import { AgentValues, openHeaders } from './agent-values.js';
import { fetchCard, refuseOwnAddress, type FetchNeeds } from './fetch-card.js';
import type { Changes } from './read-changes.js';

export type EditNeeds = FetchNeeds | 'sealed' | 'limits';

export interface Draft {
  readonly id: AgentId;
  /** Undefined for a registration. */
  readonly agent: RemoteAgent | undefined;
  readonly editor: Editor;
  readonly changes: Changes;
}

export interface PreparedEdit {
  readonly edit: AgentEdit;
  readonly values: readonly StoredValue[];
  /** The card that the change brings, if it brings one. */
  readonly card: AgentCard | undefined;
}

/** Fetches with the headers that the agent will have after the change. */
function obtainCard(services: Pick<Services, EditNeeds>, caller: Caller, draft: Draft): Attempt<AgentCard | undefined> {
  const { agent, editor, changes } = draft;
  const { cardUrl: url, headers = [] } = changes;
  if (!url) return TE.right(changes.pasted);

  const kept = agent ? keptUnseen(agent, changes.headers) : [];
  const given = headers.flatMap(({ name, value }) => (value ? [name, value.reveal()] : []));
  const timeouts = timeoutsOf({ ...agent, ...changes.settings }, services.limits);
  return pipe(
    // The fetch itself would deliver the stored values, so this cannot wait for the decision.
    TE.fromEither(maySend(editor, kept, newDestinations(agent, [url.origin]))),
    TE.flatMap(() => openHeaders(services.sealed, kept)),
    TE.flatMap((stored) => fetchCard(services, caller, { url, headers: [...stored, ...given], timeouts })),
  );
}

/** The endpoints that a change brings into use. Lifting an override brings back the stored card's. */
function newEndpoints({ agent, changes: { endpointUrl } }: Draft, card: AgentCard | undefined): URL[] {
  if (endpointUrl) return [endpointUrl];
  if (endpointUrl === undefined && agent?.endpointUrl) return [];
  if (card) return card.endpoints.map(({ url }) => url);
  return endpointUrl === null && agent ? agent.card.endpoints.map(({ address }) => new URL(address.url)) : [];
}

/** Does the I/O of a registration or an edit: it gets the card, and seals whatever is new. */
export function prepareEdit(services: Pick<Services, EditNeeds>, caller: Caller, draft: Draft): Attempt<PreparedEdit> {
  const { agent, editor, changes } = draft;
  const values = new AgentValues(services.sealed, draft.id);
  const field = <Given, Name extends keyof AgentEdit>(
    name: Name,
    given: Given | null | undefined,
    seal: (given: Given) => Attempt<AgentEdit[Name]>,
  ): Attempt<AgentEdit> => {
    if (given === undefined) return TE.right({});
    return given === null ? TE.right({ [name]: null }) : TE.map((sealed) => ({ [name]: sealed }))(seal(given));
  };

  return pipe(
    field('headers', changes.headers, (given) => values.headers(given, agent?.headers ?? [])),
    TE.tapEither(({ headers = [] }) => mergeHeaders(agent?.headers ?? [], headers, editor.id)),
    TE.bindTo('headers'),
    TE.bind('card', () => obtainCard(services, caller, draft)),
    TE.tapEither(({ card }) => refuseOwnAddress(services.publicUrl(), newEndpoints(draft, card))),
    TE.bind('fields', ({ card }) =>
      TE.sequenceSeqArray([
        field('card', card, (given) => values.card(given, agent?.card)),
        field('cardUrl', changes.pasted ? null : changes.cardUrl, (url) => values.address(url, agent?.cardUrl)),
        field('endpointUrl', changes.endpointUrl, (url) => values.address(url, agent?.endpointUrl)),
      ]),
    ),
    TE.map(({ headers, card, fields }) => ({
      edit: fields.reduce((edit, each) => ({ ...edit, ...each }), { ...changes.settings, ...headers }),
      values: values.added,
      card,
    })),
  );
}
