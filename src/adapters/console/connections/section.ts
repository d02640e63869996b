import type { Section } from '../shell/section.js';
import { ConnectionsPage } from './connections-page.js';

export const section: Section = {
  label: 'Connections',
  icon: 'connection',
  group: 'Folder',
  order: 1,
  path: 'connections',
  isShown: ({ may }) => may('listConnections'),
  pages: { '': ConnectionsPage },
};
