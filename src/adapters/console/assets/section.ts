import type { Section } from '../shell/section.js';
import { AssetsPage } from './assets-page.js';

export const section: Section = {
  label: 'Assets',
  icon: 'lock',
  group: 'Folder',
  order: 2,
  path: 'assets',
  isShown: ({ may }) => may('listAssets'),
  pages: { '': AssetsPage },
};
