import type { Section } from '../shell/section.js';
import { historyPages } from './history-pages.js';
import { AgentHistoryPage, DeploymentHistoryPage } from './subject-page.js';

export const section: Section = {
  label: 'History',
  icon: 'history',
  group: 'Observe',
  order: 2,
  path: 'history',
  isShown: ({ holds }) => holds('Audit.View', 'MCPServers.Edit', 'Deployments.Edit'),
  pages: {
    ...historyPages('folder'),
    '/agents/:name': AgentHistoryPage,
    '/deployments/:name': DeploymentHistoryPage,
  },
};
