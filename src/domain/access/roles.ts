import type { RoleId } from '../names.js';
import { AGENTS, ASSETS, CONNECTIONS, DEPLOYMENTS, FOLDER_PERMISSIONS, type Permission } from './permissions.js';

export interface Role {
  readonly id: RoleId;
  readonly name: string;
  readonly builtIn: boolean;
  readonly permissions: ReadonlySet<Permission>;
}

// Events refer to these ids, so they never change.
const builtIn = (id: string, name: string, permissions: readonly Permission[]): Role => ({
  id: id as RoleId,
  name,
  builtIn: true,
  permissions: new Set(permissions),
});

export const ADMINISTRATOR = builtIn('administrator', 'Administrator', [...FOLDER_PERMISSIONS, 'Tenant.Manage']);

export const INSTALLATION_ADMINISTRATOR = builtIn('installation-administrator', 'Installation Administrator', [
  'Installation.Manage',
]);

export const BUILT_IN_ROLES: readonly Role[] = [
  builtIn('automation-user', 'Automation User', [
    'MCPServers.View',
    'Assets.View',
    'Connections.View',
    'Connections.Edit',
    'Deployments.View',
  ]),
  builtIn('automation-developer', 'Automation Developer', [
    ...AGENTS,
    ...ASSETS,
    ...CONNECTIONS,
    ...DEPLOYMENTS,
    'Traces.View',
  ]),
  builtIn('folder-administrator', 'Folder Administrator', FOLDER_PERMISSIONS),
  builtIn('personal-workspace-administrator', 'Personal Workspace Administrator', FOLDER_PERMISSIONS),
  builtIn('auditor', 'Auditor', ['Audit.View', 'Traces.View', 'Members.View']),
  ADMINISTRATOR,
  INSTALLATION_ADMINISTRATOR,
];
