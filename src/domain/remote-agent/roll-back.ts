import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Decision } from '../aggregate.js';
import type { Editor } from '../credentials/approval.js';
import { confirmed, type Confirmation } from '../credentials/confirmation.js';
import { editAgent, type AgentEdit } from './decisions.js';
import { downgrades, newCallDestinations, newDestinations } from './moves.js';
import { callDestinations, credentialDestinations, type AgentEvent, type RemoteAgent } from './remote-agent.js';

/** Its sender names a revision and no address, so a move needs confirming as a refresh's does. */
export const rollBack =
  (
    toRevision: number,
    edit: AgentEdit,
    editor: Editor,
    confirmation: Confirmation,
    isAttachedTo = false,
  ): Decision<RemoteAgent, AgentEvent> =>
  (agent) => {
    const after = { ...agent, ...edit };
    const hasCredentials = Boolean(edit.headers?.length) || Boolean(edit.connectionId);
    const moves = hasCredentials || isAttachedTo ? newDestinations(agent, credentialDestinations(after)) : [];
    const detaching = isAttachedTo ? newCallDestinations(agent, after) : [];
    const doubtful = [...moves, ...detaching, ...downgrades(agent, after)];
    const unmoved = after.relayId === agent.relayId ? agent.relayId : null;
    return pipe(
      confirmed({ from: callDestinations(agent) }, doubtful, confirmation, unmoved),
      E.flatMap(() => editAgent(edit, editor, confirmation)(agent)),
      E.map((events) =>
        events.length > 0 ? [...events, { type: 'AgentRolledBack', subject: agent.id, toRevision }] : [],
      ),
    );
  };
