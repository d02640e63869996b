import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { AgentCard } from '../../domain/a2a/card.js';
import { mayKnow, type Editor } from '../../domain/credentials/approval.js';
import { hidesNothing } from '../../domain/credentials/references.js';
import type { AgentId, FolderKey } from '../../domain/names.js';
import { destinationOf } from '../../domain/network/destination.js';
import { mayUseRelay } from '../../domain/relay/relay.js';
import { credentialsFor, type CredentialsEdit } from '../../domain/remote-agent/agent-credentials.js';
import type { AgentEdit } from '../../domain/remote-agent/decisions.js';
import type { RemoteAgent } from '../../domain/remote-agent/remote-agent.js';
import type { EditorNeeds } from '../credentials/editor.js';
import { requireSharedConnection } from '../credentials/locate-connection.js';
import { recipientOf } from '../credentials/recipient.js';
import type { Attempt } from '../effects.js';
import { sealGuardrails, type GuardrailNeeds } from '../guardrail/seal-guardrails.js';
import { restingWith } from '../in-slices.js';
import type { StoredValue } from '../ports/event-store.js';
import { timeoutsOf } from '../projections/prepared-agents.js';
import type { Services } from '../services.js';
import type { Caller } from '../use-case.js';
import { AgentValues } from './agent-values.js';
import { fetchCard, refuseOwnAddress, type FetchNeeds } from './fetch-card.js';
import type { Changes } from './read-changes.js';

export type EditNeeds = FetchNeeds | EditorNeeds | GuardrailNeeds | 'sealed' | 'limits';

export interface Draft {
  readonly folderKey: FolderKey;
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

/** Fetches with the credentials that the agent will have after the change, and never with the editor's own connection. */
function obtainCard(
  services: Pick<Services, EditNeeds>,
  caller: Caller,
  { folderKey, agent, editor, changes }: Draft,
  edit: CredentialsEdit & Pick<AgentEdit, 'cardUrl'>,
  values: AgentValues,
): Attempt<AgentCard | undefined> {
  const { cardUrl: url } = changes;
  if (!url) return TE.right(changes.pasted);
  // The stored URL, given again with its query, is no more a refresh than one that is sent back as it was shown.
  const [given, stored] = [edit.cardUrl, agent?.cardUrl];
  if (given?.query && given.query === stored?.query && given.url === stored.url) return TE.right(undefined);

  const timeouts = timeoutsOf({ ...agent, ...changes.settings }, services.limits);
  const { relayId = agent?.relayId ?? null } = changes.settings;
  return pipe(
    // The fetch itself would deliver the secrets, so this cannot wait for the decision.
    TE.fromEither(credentialsFor([destinationOf(url.origin, relayId)], agent, edit, editor)),
    TE.map((credentials) =>
      recipientOf({ tenant: caller.tenant, folderKey, agent: { ...credentials, relayId } }, url.origin, values),
    ),
    TE.flatMap((recipient) => fetchCard(services, caller, recipient, { url, timeouts })),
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
  const comparable = agent?.headers.filter(
    ({ setBy, references }) => hidesNothing(references) || mayKnow(editor, setBy),
  );
  const { connectionId, relayId } = changes.settings;
  const connectionCheck: Attempt<unknown> =
    connectionId && connectionId !== agent?.connection?.id
      ? TE.fromEither(requireSharedConnection(services, caller, connectionId))
      : TE.right(undefined);
  // An address that is given with another relay is sealed anew, which tells it from one that is merely kept.
  const unmoved = relayId === undefined || relayId === agent?.relayId ? agent : undefined;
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
    connectionCheck,
    TE.tapEither(() => mayUseRelay(caller.tenant.relays, relayId === agent?.relayId ? null : relayId, draft.folderKey)),
    TE.flatMap(() => field('headers', changes.headers, (given) => values.headers(given, comparable ?? []))),
    TE.bindTo('headers'),
    TE.bind('guardrails', () =>
      field('guardrails', changes.guardrails, (given) =>
        sealGuardrails(services, given, { editor, values, stored: agent?.guardrails ?? [] }),
      ),
    ),
    TE.bind('cardUrl', () =>
      field('cardUrl', changes.pasted ? null : changes.cardUrl, (url) => values.address(url, unmoved?.cardUrl)),
    ),
    TE.map(({ headers, guardrails, cardUrl }) => ({
      settings: { ...changes.settings, ...headers, ...guardrails, ...cardUrl },
    })),
    TE.bind('card', ({ settings }) => obtainCard(services, caller, draft, settings, values)),
    TE.tapEither(({ card }) => refuseOwnAddress(services.publicUrl(), newEndpoints(draft, card))),
    TE.tap(({ card }) => restingWith(card?.published)),
    TE.bind('fields', ({ card }) =>
      TE.sequenceSeqArray([
        field('card', card, (given) => values.card(given, unmoved?.card)),
        field('endpointUrl', changes.endpointUrl, (url) => values.address(url, unmoved?.endpointUrl)),
      ]),
    ),
    TE.tap(({ card }) => restingWith(card?.published)),
    TE.map(({ settings, card, fields }) => ({
      edit: fields.reduce((edit, each) => ({ ...edit, ...each }), settings),
      values: values.added,
      card,
    })),
  );
}
