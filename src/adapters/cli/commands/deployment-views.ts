import type { ReplyOf } from '../../../application/api/routes.js';
import { toSeconds, type Cell } from '../text.js';
import { REENTER } from './secret-flags.js';

export const deploymentFields = ({ runtime, ...deployment }: ReplyOf<'getDeployment'>): Record<string, Cell> => ({
  Name: deployment.name,
  Description: deployment.description,
  Version: deployment.version,
  URL: deployment.a2aUrl,
  Runtime: [runtime.kind, runtime.name, deployment.needsReentry && REENTER].filter(Boolean).join(' '),
  'Base URL': runtime.baseUrl,
  Model: runtime.model,
  'API key': runtime.apiKey,
  Instructions: runtime.instructions,
  Tools: deployment.tools,
  'History window': deployment.historyWindow,
  'Most tool calls': deployment.maxToolCalls,
  Revision: deployment.revision,
  Updated: toSeconds(deployment.updatedAt),
  Id: deployment.id,
});
