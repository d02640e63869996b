import { compareMembers } from './compare-members.js';
import { compareAgent, compareDeployment } from './compare.js';
import { exportHistory } from './export-history.js';
import { listAgentCallers, listDeploymentCallers } from './list-callers.js';
import { getAgentHistory, getDeploymentHistory, listFolderHistory, listHistory } from './list-history.js';
import { getCheckpoint, getPublicKey, verifyHistory } from './prove.js';

export const auditUseCases = {
  listHistory,
  listFolderHistory,
  getAgentHistory,
  getDeploymentHistory,
  compareAgent,
  compareDeployment,
  compareFolderMembers: compareMembers,
  compareTenantMembers: compareMembers,
  listAgentCallers,
  listDeploymentCallers,
  verifyHistory,
  getCheckpoint,
  getPublicKey,
  exportHistory,
};
