import type { RemoteAgent } from '../../domain/remote-agent/remote-agent.js';
import { listPage, type UseCase } from '../use-case.js';
import { agentSummary, agentView, type ViewNeeds } from './views.js';

export const searchableText = ({ slug, name, description }: RemoteAgent): string => `${slug}\0${name}\0${description}`;

export const listAgents: UseCase<'listAgents', 'journals' | 'prepared' | 'sealed'> =
  (services) =>
  (caller, { params: { folderKey }, query }) =>
    listPage(services.journals.agents.state(folderKey).byId, query, {
      view: (agent) => agentSummary(services, caller, { tenant: caller.tenant, folderKey, agent }),
      text: searchableText,
    });

export const getAgent: UseCase<'getAgent', ViewNeeds> =
  (services) =>
  (caller, { params }) =>
    agentView(services, caller, params);
