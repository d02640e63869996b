import type { CommandGroup, Invocation } from '../command-group.js';
import { addHistoryCommand } from './history.js';

async function addTenant({ api, print }: Invocation, path: string) {
  const slash = path.indexOf('/');
  const body = { organization: slash < 0 ? undefined : path.slice(0, slash), name: path.slice(slash + 1) };
  const tenant = await api.send('createTenant', { body });
  print.token(tenant, tenant.adminToken, `the user admin in the new tenant ${tenant.organization}/${tenant.name}`);
}

async function status({ api, print }: Invocation) {
  const counters = await api.send('getStatus', {});
  print.fields(counters, {
    Gateway: api.target.url,
    Installation: counters.installationId,
    'Open calls': counters.openCalls,
    'Unauthenticated requests': counters.unauthenticatedRequests,
    'Traces dropped': counters.tracesDropped,
    Checkpoint: counters.checkpoint,
    'History problem': counters.historyProblem ?? undefined,
  });
}

export function addInstallationCommands(root: CommandGroup): void {
  const organizations = root.group('org', 'Manage organizations');
  organizations.command('add <name>', 'Create an organization', async ({ api, print }, name) => {
    const organization = await api.send('createOrganization', { body: { name } });
    print.line(organization, `Created the organization ${organization.name}.`);
  });
  organizations.command('list', 'List organizations', async ({ api, print }) => {
    print.table(await api.list('listOrganizations', {}), { NAME: ({ name }) => name, ID: ({ id }) => id });
  });

  const tenants = root.group('tenant', 'Manage tenants');
  tenants.command('add <name>', "Create a tenant, named NAME or ORG/NAME, and print its admin's token once", addTenant);
  tenants.command('list', 'List the tenants of all organizations', async ({ api, print }) => {
    print.table(await api.list('listTenants', {}), {
      ORGANIZATION: ({ organization }) => organization,
      NAME: ({ name }) => name,
      ID: ({ id }) => id,
    });
  });

  root.command('status', "Show the server's counters since it started, and its newest checkpoint", status);
  addHistoryCommand(root);
}
