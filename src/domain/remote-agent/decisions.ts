import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Decision } from '../aggregate.js';
import type { Failure } from '../failure.js';
import type { AgentId, Slug } from '../names.js';
import { originOf } from '../network/address.js';
import type { Sealed } from '../secret.js';
import { headerNamed, mergeHeaders, type Header, type HeaderInput } from './headers.js';
import { confirmed, downgrades, maySend, newDestinations, type Confirmation, type Editor } from './moves.js';
import {
  callDestinations,
  credentialDestinations,
  type AgentChanged,
  type AgentEvent,
  type Configuration,
  type Location,
  type RemoteAgent,
  type StoredCard,
} from './remote-agent.js';

/** Fields to change. Those left out keep their values. */
export interface AgentEdit extends Partial<Omit<Configuration, 'headers'>> {
  readonly headers?: readonly HeaderInput<Sealed>[];
}

export type Registration = AgentEdit &
  Pick<Configuration, 'name' | 'description' | 'card'> & { readonly id: AgentId; readonly slug: Slug };

const DEFAULTS = {
  cardUrl: null,
  endpointUrl: null,
  isActive: true,
  tasks: 'private',
  pushNotifications: true,
  extraMethods: [],
  timeouts: {},
} satisfies Partial<Configuration>;

const confirmedIfDowngraded = (before: Location | undefined, after: Location, confirmation: Confirmation) =>
  confirmed(after.cardUrl ? [originOf(after.cardUrl)] : [], downgrades(before, after), confirmation);

export function registerAgent(
  { id, headers: given = [], ...registration }: Registration,
  editor: Editor,
  confirmation: Confirmation,
): E.Either<Failure, readonly AgentEvent[]> {
  const agent = { ...DEFAULTS, ...registration };
  return pipe(
    mergeHeaders([], given, editor.id),
    E.tap(() => confirmedIfDowngraded(undefined, agent, confirmation)),
    E.map((headers) => [{ type: 'AgentRegistered', subject: id, ...agent, headers }]),
  );
}

/** The stored headers that an edit keeps without giving their values again. */
export const keptUnseen = (agent: RemoteAgent, given: readonly HeaderInput<unknown>[] | undefined): readonly Header[] =>
  agent.headers.filter(({ name }) => {
    const entry = given && headerNamed(given, name);
    return given === undefined || (entry !== undefined && entry.value === undefined);
  });

function changesBetween(before: RemoteAgent, after: Configuration): AgentChanged[] {
  const subject = before.id;
  const { name, description, card, cardUrl, endpointUrl, headers, isActive } = after;
  const override: AgentChanged = { type: 'EndpointOverridden', subject, endpointUrl };
  const replacement: AgentChanged = { type: 'CardReplaced', subject, card, cardUrl };
  const candidates: AgentChanged[] = [
    { type: 'AgentRenamed', subject, name },
    { type: 'DescriptionChanged', subject, description },
    // In this order, no revision in between points at an origin that the agent was never meant to have.
    ...(endpointUrl ? [override, replacement] : [replacement, override]),
    { type: 'HeadersChanged', subject, headers },
    { type: 'TaskPrivacyChanged', subject, tasks: after.tasks },
    { type: 'PushNotificationsChanged', subject, pushNotifications: after.pushNotifications },
    { type: 'ExtraMethodsChanged', subject, extraMethods: after.extraMethods },
    { type: 'TimeoutsChanged', subject, timeouts: after.timeouts },
    { type: isActive ? 'AgentSwitchedOn' : 'AgentSwitchedOff', subject, isActive },
  ];
  return candidates.filter(
    ({ type, subject, ...change }) => JSON.stringify({ ...before, ...change }) !== JSON.stringify(before),
  );
}

export const editAgent =
  (edit: AgentEdit, editor: Editor, confirmation: Confirmation): Decision<RemoteAgent, AgentEvent> =>
  (agent) =>
    pipe(
      edit.headers ? mergeHeaders(agent.headers, edit.headers, editor.id) : E.right(agent.headers),
      E.map((headers) => ({ ...agent, ...edit, headers })),
      E.tap((after) =>
        maySend(editor, keptUnseen(agent, edit.headers), newDestinations(agent, credentialDestinations(after))),
      ),
      E.tap((after) => confirmedIfDowngraded(agent, after, confirmation)),
      E.map((after) => changesBetween(agent, after)),
    );

export const refreshCard =
  (card: StoredCard, editor: Editor, confirmation: Confirmation): Decision<RemoteAgent, AgentEvent> =>
  (agent) => {
    if (agent.cardUrl === null) return E.left({ type: 'CardHasNoUrl' });
    if (card.document.id === agent.card.document.id) return E.right([]);

    const after = { ...agent, card };
    const moves = agent.headers.length > 0 ? newDestinations(agent, callDestinations(after)) : [];
    return pipe(
      confirmed(callDestinations(agent), [...moves, ...downgrades(agent, after)], confirmation),
      E.tap(() => maySend(editor, agent.headers, moves)),
      E.map(() => [{ type: 'CardRefreshed', subject: agent.id, card }]),
    );
  };

export const removeAgent: Decision<RemoteAgent, AgentEvent> = ({ id }) =>
  E.right([{ type: 'AgentRemoved', subject: id }]);
