import type { Section } from '../shell/section.js';
import { FolderMembersPage } from './members-page.js';

export const section: Section = {
  label: 'Members',
  icon: 'people',
  group: 'Folder',
  order: 3,
  path: 'members',
  isShown: ({ may }) => may('listFolderMembers'),
  pages: { '': FolderMembersPage },
};
