import type { Section } from '../shell/section.js';
import { UsersPage } from './identities-page.js';
import { UserTokensPage } from './tokens-page.js';

export const section: Section = {
  label: 'Users',
  icon: 'person',
  group: 'Tenant',
  order: 2,
  path: 'users',
  isShown: ({ may }) => may('createUser'),
  pages: { '': UsersPage, '/:identityId': UserTokensPage },
};
