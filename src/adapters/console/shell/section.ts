import type { ComponentType } from 'react';
import type { IconName } from '../ui/icon.js';
import type { Access } from './access.js';

/** An entry of the navigation, with its pages. Each is exported as `section` by a file named `*section.ts`. */
export interface Section {
  readonly label: string;
  readonly icon: IconName;
  /** Its heading in the navigation. The pages of all but `Tenant` are about the chosen folder. */
  readonly group: 'Agents' | 'Observe' | 'Folder' | 'Tenant';
  readonly order: number;
  /** One segment, under the folder's path or, for the tenant, at the root. */
  readonly path: string;
  readonly isShown: (access: Access) => boolean;
  /** By their patterns under `path`, of which the first that matches is taken. */
  readonly pages: Readonly<Record<string, ComponentType>>;
}
