import * as E from 'fp-ts/lib/Either.js';
import type { Decision } from '../aggregate.js';
import { mayKnow, type Editor } from '../credentials/approval.js';
import type { Failure } from '../failure.js';
import type { DeploymentId, IdentityId } from '../names.js';
import { originOf } from '../network/address.js';
import { thatChange } from '../revisions.js';
import { withdrawn } from './consent.js';
import { endpointOf, type Deployment, type DeploymentEvent, type Release, type Runtime } from './deployment.js';
import { consentOf, deployments, type FolderDeploymentEvent, type FolderDeployments } from './folder-deployments.js';

type Sender = Pick<Editor, 'id' | 'maySendSecrets'>;
type FolderDecision = Decision<FolderDeployments, FolderDeploymentEvent>;

export const deploy = (id: DeploymentId, release: Release): FolderDecision =>
  deployments.keepingUnique(() => E.right([{ type: 'AgentDeployed', subject: id, ...release }]));

/** Whoever picks the endpoint can read the key that is sent there. */
function refuseMove(from: Runtime, to: Runtime, editor: Sender): Failure | undefined {
  if (from.kind !== 'openai' || to.kind !== 'openai' || !from.apiKey) return undefined;
  const destination = originOf(to.baseUrl);
  const keyMoves = to.apiKey?.value.id === from.apiKey.value.id && destination !== originOf(from.baseUrl);
  return keyMoves && !mayKnow(editor, from.apiKey.setBy) ? { type: 'ModelKeyWouldMove', destination } : undefined;
}

export const release =
  (next: Release, editor: Sender): Decision<Deployment, DeploymentEvent> =>
  (deployment) => {
    const { name, description, version, runtime, tools, historyWindow, maxToolCalls } = next;
    const subject = deployment.id;
    const refusal = refuseMove(deployment.runtime, runtime, editor);
    if (refusal) return E.left(refusal);
    return E.right(
      thatChange<DeploymentEvent>(deployment, [
        { type: 'DeploymentRenamed', subject, name },
        { type: 'DeploymentDescribed', subject, description },
        { type: 'RuntimeChanged', subject, runtime },
        { type: 'ToolsChanged', subject, tools },
        { type: 'TurnLimitsChanged', subject, historyWindow, maxToolCalls },
        { type: 'VersionReleased', subject, version },
      ]),
    );
  };

export const remove: Decision<Deployment, DeploymentEvent> = ({ id }) =>
  E.right([{ type: 'DeploymentRemoved', subject: id }]);

/** People consented to what one endpoint would see, so a change of endpoint withdraws that first. */
export const onDeployment =
  (id: DeploymentId, decide: Decision<Deployment, DeploymentEvent>): FolderDecision =>
  (folder) =>
    E.map((events: readonly DeploymentEvent[]) => {
      const before = folder.byId.get(id)?.runtime;
      const moves = events.some(
        (each) => 'runtime' in each && before && endpointOf(each.runtime) !== endpointOf(before),
      );
      const voided = moves ? (folder.consents.get(id)?.values() ?? []) : [];
      return [...voided.map((consent) => withdrawn(id, consent, 'model endpoint changed')), ...events];
    })(deployments.on(id, decide)(folder));

/** A consent covers the tools that the deployment has now, and none that is added later. */
export const giveConsent =
  (folder: FolderDeployments, newId: string, who: IdentityId): Decision<Deployment, FolderDeploymentEvent> =>
  ({ id, tools }) => {
    const [given, agentIds] = [consentOf(folder, id, who), tools.map(({ agentId }) => agentId)];
    if (given && agentIds.every((agentId) => given.agentIds.includes(agentId))) return E.right([]);
    return E.right([
      { type: 'ConsentGiven', subject: given?.id ?? newId, deploymentId: id, identityId: who, agentIds },
    ]);
  };

export const withdrawConsent =
  (id: DeploymentId, who: IdentityId): FolderDecision =>
  (folder) => {
    const given = consentOf(folder, id, who);
    return E.right(given ? [withdrawn(id, given, 'asked')] : []);
  };
