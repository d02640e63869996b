import type { Section } from '../shell/section.js';
import { OwnTokensPage } from './tokens-page.js';

export const section: Section = {
  label: 'Your tokens',
  icon: 'key',
  group: 'Tenant',
  order: 10,
  path: 'tokens',
  isShown: ({ me }) => me.kind === 'user',
  pages: { '': OwnTokensPage },
};
