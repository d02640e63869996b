import type { Access } from './access.js';
import { folderPath } from './location.js';
import type { Section } from './section.js';

const GROUPS: readonly Section['group'][] = ['Agents', 'Observe', 'Folder', 'Tenant'];

const found = import.meta.glob<Section>(['../*/*section.ts', '!./*'], { eager: true, import: 'section' });

export const SECTIONS = Object.values(found).sort(
  (a, b) => GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group) || a.order - b.order,
);

export const isOpenTo = (access: Access, { group, isShown }: Section): boolean =>
  (group === 'Tenant' || access.folder !== undefined) && isShown(access);

export const patternOf = ({ group, path }: Section): string =>
  group === 'Tenant' ? `/${path}` : `/folders/:folderKey/${path}`;

export const linkTo = ({ group, path }: Section, folderKey = ''): string =>
  group === 'Tenant' ? `/${path}` : folderPath(folderKey, path);

export const sectionAt = (path: string, folderKey: string | undefined): Section | undefined =>
  SECTIONS.find((section) => `${path}/`.startsWith(`${linkTo(section, folderKey)}/`));
