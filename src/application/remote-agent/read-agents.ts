import { listPage, type UseCase } from '../use-case.js';
import { agentSummary, agentView, type ViewNeeds } from './views.js';

export const listAgents: UseCase<'listAgents', 'journals' | 'prepared'> =
  ({ journals, prepared }) =>
  (caller, { params: { folderKey }, query }) =>
    listPage(journals.agents.state(folderKey).byId, query, {
      view: (agent) => agentSummary(prepared, caller, { tenant: caller.tenant, folderKey, agent }),
      text: ({ slug, name, description }) => `${slug}\0${name}\0${description}`,
    });

export const getAgent: UseCase<'getAgent', ViewNeeds> =
  (services) =>
  (caller, { params }) =>
    agentView(services, caller, params);
