import type { Section } from '../shell/section.js';
import { FoldersPage } from './folders-page.js';

export const section: Section = {
  label: 'Folders',
  icon: 'folder',
  group: 'Tenant',
  order: 1,
  path: 'folders',
  isShown: () => true,
  pages: { '': FoldersPage },
};
