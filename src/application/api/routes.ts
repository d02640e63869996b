import { accessRoutes } from './access-routes.js';
import { agentRoutes } from './agent-routes.js';
import { assetRoutes } from './asset-routes.js';
import { connectionRoutes } from './connection-routes.js';
import { conversationRoutes } from './conversation-routes.js';
import { deploymentRoutes } from './deployment-routes.js';
import { diagnosisRoutes } from './diagnosis-routes.js';
import { guardrailRoutes } from './guardrail-routes.js';
import { historyRoutes } from './history-routes.js';
import { installationRoutes } from './installation-routes.js';
import { relayRoutes } from './relay-routes.js';
import type { Decoded, ParamsOf } from './route.js';
import { traceRoutes } from './trace-routes.js';
import { userConfigurationRoutes } from './user-configuration-routes.js';

export const routes = {
  ...agentRoutes,
  ...diagnosisRoutes,
  ...guardrailRoutes,
  ...deploymentRoutes,
  ...conversationRoutes,
  ...assetRoutes,
  ...connectionRoutes,
  ...userConfigurationRoutes,
  ...relayRoutes,
  ...traceRoutes,
  ...historyRoutes,
  ...accessRoutes,
  ...installationRoutes,
};

type Routes = typeof routes;
export type Operation = keyof Routes;
export const OPERATIONS = Object.keys(routes) as Operation[];

export interface RequestOf<Name extends Operation> {
  readonly params: ParamsOf<Routes[Name]>;
  readonly query: Decoded<Routes[Name], 'query'>;
  readonly body: Decoded<Routes[Name], 'body'>;
  /** The revision in `If-Match`. */
  readonly ifMatch: number | undefined;
}

export type ReplyOf<Name extends Operation> = Decoded<Routes[Name], 'reply'>;
