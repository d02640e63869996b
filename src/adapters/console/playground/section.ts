import type { Section } from '../shell/section.js';
import { PlaygroundPage } from './playground-page.js';

export const section: Section = {
  label: 'Playground',
  icon: 'chat',
  group: 'Agents',
  order: 3,
  path: 'playground',
  // Any member of a folder may talk to its deployed agents.
  isShown: () => true,
  pages: { '': PlaygroundPage },
};
