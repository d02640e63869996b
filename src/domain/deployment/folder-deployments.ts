import type { Aggregate } from '../aggregate.js';
import { Catalog } from '../catalog.js';
import { nameKey, type DeploymentId, type IdentityId } from '../names.js';
import { registerOf, type Register } from '../register.js';
import type { Consent, ConsentEvent } from './consent.js';
import type { Deployment, DeploymentEvent } from './deployment.js';

/** The conversational agents of one folder. A consent is an entity of its own, so giving it revises no deployment. */
export interface FolderDeployments extends Register<Deployment> {
  readonly consents: Map<DeploymentId, Catalog<IdentityId, Consent>>;
}

export type FolderDeploymentEvent = DeploymentEvent | ConsentEvent;

export const deployments = registerOf<Deployment, DeploymentEvent>({
  what: 'deployment',
  schemaVersions: {
    AgentDeployed: 1,
    VersionReleased: 1,
    DeploymentRenamed: 1,
    DeploymentDescribed: 1,
    RuntimeChanged: 1,
    ToolsChanged: 1,
    TurnLimitsChanged: 1,
    DeploymentRemoved: 1,
  },
  removal: 'DeploymentRemoved',
  keyOf: ({ name }) => nameKey(name),
});

export const folderDeployments: Aggregate<FolderDeployments, FolderDeploymentEvent> = {
  kind: deployments.kind,
  schemaVersions: { ...deployments.schemaVersions, ConsentGiven: 1, ConsentWithdrawn: 1 },
  initial: () => ({ ...deployments.initial(), consents: new Map() }),
  evolve(folder, event, stamp) {
    if ('deploymentId' in event) {
      const { subject: id, deploymentId, identityId } = event;
      const given = folder.consents.get(deploymentId) ?? new Catalog();
      folder.consents.set(deploymentId, given);
      if (event.type === 'ConsentWithdrawn') given.delete(identityId);
      else given.set(identityId, { id, identityId, agentIds: event.agentIds, givenAt: stamp.at });
      return;
    }
    if (event.type === 'DeploymentRemoved') folder.consents.delete(event.subject);
    deployments.evolve(folder, event, stamp);
  },
};

export const consentOf = (folder: FolderDeployments, id: DeploymentId, who: IdentityId): Consent | undefined =>
  folder.consents.get(id)?.get(who);
