import { afterAll, beforeAll, expect, it } from 'vitest';
import { commandLine } from '../adapters/cli/harness.js';
import { exchangeSecret } from '../support/api.js';
import { startGateway } from '../support/gateway.js';

let gateway, cli;
beforeAll(async () => {
  gateway = await startGateway();
  cli = commandLine(gateway.url, gateway.adminToken);
});
afterAll(() => gateway.stop());

it('manages folders by name or key', async () => {
  const { key } = await cli.json('folder add Sales');
  await cli.ok('folder add Presales');
  expect(await cli.ok('folder show sales')).toContain(key);
  await cli.ok(`folder rename ${key} Revenue`);
  expect(await cli.json('folder list --search reven')).toEqual([{ key, name: 'Revenue' }]);
  await cli.ok('folder remove Revenue');
  expect(await cli.fails('agent list --folder Revenue')).toContain('There is no folder "Revenue"');
});

it('gives a user a role and a token, and takes them away', async () => {
  await cli.ok('user add alice');
  await cli.ok('role add Caller/EU --permission MCPServers.View,Assets.View');
  await cli.ok('role edit Caller/EU --permission MCPServers.View');
  expect(await cli.ok('role list')).toMatch(/^Caller\/EU +no +MCPServers.View$/m);
  expect(await cli.fails('member set alice')).toContain('--no-role');
  await cli.ok('member set alice --role Caller/EU');
  expect(await cli.ok('member list')).toMatch(/^alice +Caller\/EU /m);

  const token = await cli.ok('token add laptop --user alice --expires-at 2999-01-01');
  const alice = commandLine(gateway.url, token);
  expect(await alice.ok('whoami')).toMatch(/^User +alice$/m);
  expect(await alice.ok('token list --user alice')).toMatch(/^laptop .* 2999-01-01T00:00:00Z /m);
  expect(await alice.fails('user list')).toContain('Members.View');

  await cli.ok('user off alice');
  expect(await alice.fails('whoami')).toContain('IDENTITY_DISABLED');
  await cli.ok('user on alice');
  await cli.ok('member remove alice');
  expect(await alice.json('folder list')).toEqual([]);
  await cli.ok('role remove Caller/EU');
  await cli.ok('token revoke laptop --user alice');
  expect(await alice.fails('whoami')).toContain('Check GATEHOUSE_TOKEN');
});

it('sets roles for the whole tenant, and access without a role', async () => {
  const { name } = await gateway.admin.newUser();
  await cli.ok(`member set ${name} --role Auditor --whole-tenant`);
  expect(await cli.json('member list --whole-tenant')).toMatchObject([{ name: 'admin' }, { name, roles: ['Auditor'] }]);
  await cli.ok(`member remove ${name} --whole-tenant`);
  expect(await cli.json('member list --whole-tenant')).toHaveLength(1);
  expect(await cli.json(`member set ${name} --no-role`)).toMatchObject({ roles: [] });
});

it('creates a tenant, and reaches it by flags or variables', async () => {
  await cli.ok('org add acme');
  const acme = commandLine(gateway.url, await cli.ok('tenant add acme/prod'));
  expect(await cli.ok('org list')).toMatch(/^acme /m);
  expect(await cli.ok('tenant list')).toMatch(/^acme +prod /m);
  expect(await acme.fails('whoami')).toContain('--org and --tenant');
  const env = { GATEHOUSE_ORG: 'acme', GATEHOUSE_TENANT: 'other' };
  expect(await acme.ok('whoami --tenant prod', { env })).toMatch(/^Tenant +acme\/prod$/m);
  expect(await cli.ok('status')).toMatch(/^Open calls +0$/m);
});

it('finds the trace that a refusal named', async () => {
  const user = await gateway.admin.newUser();
  const refused = commandLine(gateway.url, user.token);
  const [, traceId] = /trace (\w+)/.exec(await refused.fails('folder add Mine'));
  await user.post('/folders', { name: 'Again' });
  expect(await cli.ok(`traces --trace-id ${traceId}`)).toMatch(new RegExp(`${user.name} .* 403 +PERMISSION_MISSING`));
  const { stdout, stderr } = await cli.run(`traces --caller ${user.name} --limit 1 --json`);
  expect([JSON.parse(stdout).length, stderr]).toEqual([1, expect.stringContaining('Raise --limit')]);
});

it('gives an application a role, and rotates its secret', async () => {
  const { stdout, stderr } = await cli.run('app add billing');
  const first = { clientId: /client id is ([\w-]+)/.exec(stderr)[1], clientSecret: stdout.trim() };
  await cli.ok('member set billing --role Auditor');
  const second = await cli.json('app secret add second --app billing --expires-at 2999-01-01');
  expect(await cli.fails(`app secret revoke ${first.clientSecret} --app billing`)).not.toContain(first.clientSecret);
  await cli.ok(['app', 'secret', 'revoke', 'first secret', '--app', 'billing']);
  expect(await cli.json('app secret list --app billing')).toMatchObject([{ name: 'second' }]);

  expect((await exchangeSecret(gateway.url, first)).status).toBe(401);
  const billing = commandLine(gateway.url, (await exchangeSecret(gateway.url, second)).body.access_token);
  expect(await billing.ok('whoami')).toMatch(/^Application +billing/);
  await cli.ok('app off billing');
  expect(await billing.fails('whoami')).toContain('IDENTITY_DISABLED');
});

it("takes a name that two have for neither, even if it is the caller's own", async () => {
  const twin = await gateway.admin.newUser();
  await gateway.admin.put(`/members/${twin.id}`, { roles: ['Administrator'] });
  await cli.ok(`app add ${twin.name}`);
  expect(await commandLine(gateway.url, twin.token).fails(`member set ${twin.name} --no-role`)).toContain(
    'give its id',
  );
});
