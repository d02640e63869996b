import { createContext, use } from 'react';
import type { Route } from '../../../application/api/route.js';
import { routes } from '../../../application/api/routes.js';
import type { Permission } from '../../../domain/access/permissions.js';
import type { Operation, ReplyOf } from '../api/client.js';

export type Folder = ReplyOf<'getFolder'>;

/** What the person may do, which decides what they are shown. The gateway checks each request for itself. */
export interface Access {
  readonly me: ReplyOf<'whoAmI'>;
  /** As `organization/tenant`. */
  readonly tenant: string;
  /** The one that is chosen. There is none for someone who can enter none. */
  readonly folder: Folder | undefined;
  /** Any one of these, in the chosen folder. */
  readonly holds: (...anyOf: readonly Permission[]) => boolean;
  readonly holdsInTenant: (...anyOf: readonly Permission[]) => boolean;
  /** Whether they hold what the operation's route asks for. */
  readonly may: (operation: Operation) => boolean;
}

export function accessOf(me: Access['me'], tenant: string, folder: Folder | undefined): Access {
  const holdsInTenant: Access['holds'] = (...anyOf) => anyOf.some((each) => me.permissions.includes(each));
  const holds: Access['holds'] = (...anyOf) => anyOf.some((each) => (folder ?? me).permissions.includes(each));
  const may = (operation: Operation) => {
    const { path, needs }: Route = routes[operation];
    return needs.length === 0 || (path.includes('{folderKey}') ? holds : holdsInTenant)(...needs);
  };
  return { me, tenant, folder, holds, holdsInTenant, may };
}

export const AccessContext = createContext<Access | undefined>(undefined);

export function useAccess(): Access {
  const access = use(AccessContext);
  if (!access) throw new Error('Nobody is signed in.');
  return access;
}

/** For the pages of a folder. */
export function useFolder(): Folder {
  const { folder } = useAccess();
  if (!folder) throw new Error('No folder is chosen.');
  return folder;
}
