import type { HistoryEntry } from '../../../application/api/history-shapes.js';
import type { Access } from '../shell/access.js';
import type { SubjectKind } from './events.js';

/** A remote or deployed agent, whether or not it still exists. */
export interface Subject {
  readonly kind: SubjectKind;
  readonly folderKey: string;
  /** Its newest change. */
  readonly last: HistoryEntry;
}

export type Moment = { readonly at: string } | { readonly revision: number };

export const OPERATIONS = {
  agents: { history: 'getAgentHistory', get: 'getAgent', compare: 'compareAgent', callers: 'listAgentCallers' },
  deployments: {
    history: 'getDeploymentHistory',
    get: 'getDeployment',
    compare: 'compareDeployment',
    callers: 'listDeploymentCallers',
  },
} as const;

export const mayLookBack = ({ holds }: Access, kind: SubjectKind): boolean =>
  holds('Audit.View', kind === 'agents' ? 'MCPServers.Edit' : 'Deployments.Edit');

/** For the operations of either kind. Those that look back take an agent's id in place of its slug. */
export const paramsOf = (folderKey: string, name: string) => ({ folderKey, slug: name, deploymentId: name });
