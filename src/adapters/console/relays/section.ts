import type { Section } from '../shell/section.js';
import { RelaysPage } from './relays-page.js';

export const section: Section = {
  label: 'Relays',
  icon: 'relay',
  group: 'Tenant',
  order: 6,
  path: 'relays',
  isShown: ({ holds, holdsInTenant }) =>
    holdsInTenant('Tenant.Manage', 'Audit.View') || holds('MCPServers.Create', 'MCPServers.Edit'),
  pages: { '': RelaysPage },
};
