import { accessUseCases } from './access/operations.js';
import type { Operation } from './api/routes.js';
import { credentialUseCases } from './credentials/operations.js';
import { installationUseCases } from './installation/operations.js';
import { editAgent } from './remote-agent/edit-agent.js';
import { getAgentHistory } from './remote-agent/get-agent-history.js';
import { getAgent, listAgents } from './remote-agent/read-agents.js';
import { refreshAgent } from './remote-agent/refresh-agent.js';
import { registerAgent } from './remote-agent/register-agent.js';
import { removeAgent } from './remote-agent/remove-agent.js';
import type { Services } from './services.js';
import { listTraces } from './traces/list-traces.js';
import type { UseCase } from './use-case.js';

/** The use case behind each route. A route without one does not compile. */
export const useCases: { readonly [Name in Operation]: UseCase<Name, keyof Services> } = {
  listAgents,
  registerAgent,
  getAgent,
  editAgent,
  refreshAgent,
  removeAgent,
  getAgentHistory,
  listTraces,
  ...credentialUseCases,
  ...accessUseCases,
  ...installationUseCases,
};
