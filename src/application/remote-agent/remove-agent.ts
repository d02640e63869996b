import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import * as decide from '../../domain/remote-agent/decisions.js';
import { onAgent } from '../../domain/remote-agent/folder-agents.js';
import { ifRevisionIs } from '../../domain/revisions.js';
import type { Attempt } from '../effects.js';
import type { Services } from '../services.js';
import type { UseCase } from '../use-case.js';
import { secretsOf } from './agent-values.js';
import { locate } from './locate.js';

export const removeAgent: UseCase<'removeAgent', 'journals' | 'sealed'> =
  ({ journals, sealed }) =>
  (caller, { params, ifMatch }) =>
    pipe(
      locate(journals, caller, params),
      TE.tap(({ agent }) =>
        journals.agents.execute(params.folderKey, caller, onAgent(agent.id, ifRevisionIs(ifMatch, decide.removeAgent))),
      ),
      TE.flatMap(({ agent }) => sealed.erase([secretsOf(agent.id)])),
      TE.as(undefined),
    );

/** For a start after a crash that came between a removal and the erasure of its secrets. */
export const finishRemovals = ({
  agentIndex,
  credentialIndex,
  sealed,
}: Pick<Services, 'agentIndex' | 'credentialIndex' | 'sealed'>): Attempt<void> =>
  sealed.erase([...agentIndex.removed.map(secretsOf), ...credentialIndex.abandonedSecrets()]);
