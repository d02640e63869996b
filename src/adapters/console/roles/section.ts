import type { Section } from '../shell/section.js';
import { RolesPage } from './roles-page.js';

export const section: Section = {
  label: 'Roles',
  icon: 'shield',
  group: 'Tenant',
  order: 5,
  path: 'roles',
  isShown: ({ holds }) => holds('Tenant.Manage', 'Members.View'),
  pages: { '': RolesPage },
};
