import type { Section } from '../shell/section.js';
import { historyPages } from './history-pages.js';

export const section: Section = {
  label: 'Audit',
  icon: 'history',
  group: 'Tenant',
  order: 9,
  path: 'history',
  isShown: ({ holdsInTenant }) => holdsInTenant('Audit.View'),
  pages: historyPages('tenant'),
};
