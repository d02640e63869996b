import type { Section } from '../shell/section.js';
import { mayAddAgents } from './first-agent.js';
import { StartPage } from './start-page.js';

export const section: Section = {
  label: 'Get started',
  icon: 'play',
  group: 'Agents',
  order: 9,
  path: 'start',
  isShown: mayAddAgents,
  pages: { '': StartPage },
};
