import { accessUseCases } from './access/operations.js';
import type { Operation } from './api/routes.js';
import { auditUseCases } from './audit/operations.js';
import { conversationUseCases } from './conversation/operations.js';
import { credentialUseCases } from './credentials/operations.js';
import { deploymentUseCases } from './deployment/operations.js';
import { diagnosisUseCases } from './diagnosis/operations.js';
import { guardrailUseCases } from './guardrail/operations.js';
import { installationUseCases } from './installation/operations.js';
import { relayUseCases } from './relay/operations.js';
import { editAgent } from './remote-agent/edit-agent.js';
import { previewCard } from './remote-agent/preview-card.js';
import { getAgent, listAgents } from './remote-agent/read-agents.js';
import { registerAgent } from './remote-agent/register-agent.js';
import { removeAgent } from './remote-agent/remove-agent.js';
import { rollBackAgent } from './remote-agent/roll-back-agent.js';
import type { Services } from './services.js';
import { traceUseCases } from './traces/operations.js';
import type { UseCase } from './use-case.js';

/** The use case behind each route. A route without one does not compile. */
export const useCases: { readonly [Name in Operation]: UseCase<Name, keyof Services> } = {
  listAgents,
  registerAgent,
  previewCard,
  getAgent,
  editAgent,
  rollBackAgent,
  removeAgent,
  ...diagnosisUseCases,
  ...guardrailUseCases,
  ...deploymentUseCases,
  ...conversationUseCases,
  ...traceUseCases,
  ...auditUseCases,
  ...credentialUseCases,
  ...relayUseCases,
  ...accessUseCases,
  ...installationUseCases,
};
