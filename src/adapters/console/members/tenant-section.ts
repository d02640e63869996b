import type { Section } from '../shell/section.js';
import { TenantMembersPage } from './members-page.js';

export const section: Section = {
  label: 'Tenant members',
  icon: 'people',
  group: 'Tenant',
  order: 4,
  path: 'members',
  isShown: ({ may }) => may('listTenantMembers'),
  pages: { '': TenantMembersPage },
};
