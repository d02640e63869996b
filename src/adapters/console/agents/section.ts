import type { Section } from '../shell/section.js';
import { AgentPage } from './agent-page.js';
import { AgentsPage } from './agents-page.js';
import { RegisterPage } from './register-page.js';

export const section: Section = {
  label: 'Remote agents',
  icon: 'agent',
  group: 'Agents',
  order: 1,
  path: 'agents',
  isShown: ({ may }) => may('listAgents'),
  // No slug has an underscore.
  pages: { '': AgentsPage, '/_new': RegisterPage, '/:slug/:tab?': AgentPage },
};
