const permissionSet = <Name extends string>(name: Name) =>
  [`${name}.View`, `${name}.Create`, `${name}.Edit`, `${name}.Delete`] as const;

/** Remote agents share this set with MCP servers, whose name it keeps. */
export const AGENTS = permissionSet('MCPServers');
export const ASSETS = permissionSet('Assets');
export const CONNECTIONS = permissionSet('Connections');
export const DEPLOYMENTS = permissionSet('Deployments');
export const MEMBERS = permissionSet('Members');

export const FOLDER_PERMISSIONS = [
  ...AGENTS,
  ...ASSETS,
  ...CONNECTIONS,
  'Connections.Manage',
  ...DEPLOYMENTS,
  ...MEMBERS,
  'Audit.View',
  'Traces.View',
  'Secrets.Send',
] as const;

/** These mean something only when held for the whole tenant. */
const TENANT_PERMISSIONS = ['Tenant.Manage', 'Installation.Manage'] as const;

export const PERMISSIONS = [...FOLDER_PERMISSIONS, ...TENANT_PERMISSIONS] as const;
export type Permission = (typeof PERMISSIONS)[number];

export const isTenantWide = (permission: Permission): boolean =>
  (TENANT_PERMISSIONS as readonly Permission[]).includes(permission);
