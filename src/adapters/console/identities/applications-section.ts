import type { Section } from '../shell/section.js';
import { ApplicationsPage } from './identities-page.js';
import { ClientSecretsPage } from './tokens-page.js';

export const section: Section = {
  label: 'Applications',
  icon: 'application',
  group: 'Tenant',
  order: 3,
  path: 'applications',
  isShown: ({ may }) => may('createApplication'),
  pages: { '': ApplicationsPage, '/:identityId': ClientSecretsPage },
};
