export const REMOTE_AGENT_PATH = '/{org}/{tenant}/agenthub_/a2a/remote/{folderKey}/{slug}';
export const DEPLOYMENT_PATH = '/{org}/{tenant}/agenthub_/a2a/{folderKey}/{deploymentId}';
export const CARD_PATH = '.well-known/agent-card.json';

/** It ends in a slash, since the official clients drop the last segment of a URL that does not. */
export const remoteAgentUrl = (publicUrl: string, tenantPath: string, folderKey: string, slug: string): string =>
  `${publicUrl}/${tenantPath}/agenthub_/a2a/remote/${folderKey}/${slug}/`;

export const deploymentUrl = (publicUrl: string, tenantPath: string, folderKey: string, id: string): string =>
  `${publicUrl}/${tenantPath}/agenthub_/a2a/${folderKey}/${id}/`;
