import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { call } from '../support/a2a.js';
import { eventually } from '../support/call-bed.js';
import { gatehouse, startGateway } from '../support/gateway.js';
import { startMockAgent } from '../support/mock-agent.js';
import { expectRefusal } from '../support/scene.js';
import { scratchFile } from '../support/scratch-file.js';
import { startUipathStandIn } from '../support/uipath-stand-in.js';
import { hasVault, onRealVault, startVault } from '../support/vault.js';

const THERE = randomUUID();
const headers = (asset) => [{ name: 'X-Api-Key', value: `Key %ASSETS/${asset}%` }];

/** A gateway that is restarted with its folder mapped, as an operator would. `setUp` gives those flags and variables. */
function useMappedFolder(setUp) {
  const env = {};
  const bed = {
    newAgent: (fields) => bed.admin.newAgent(bed.folder, { agentCardJson: bed.upstream.card, ...fields }),

    /** The reply, with the headers that the agent `received`, if it was called. */
    async call(fields, caller = bed.user) {
      const agent = await bed.newAgent(fields);
      bed.upstream.calls.length = 0;
      const reply = await call(agent.a2aUrl, caller.token);
      const traces = async () => (await bed.admin.get(`/traces?agentId=${agent.id}`)).body.items;
      await eventually(traces).toHaveLength(1);

      const everything = [reply.text, JSON.stringify(await traces()), bed.gateway.output, await bed.gateway.stored()];
      expect(everything.filter((place) => place.includes('MARKER'))).toHaveLength(0);
      return { ...reply, received: bed.upstream.calls[0]?.headers };
    },
  };
  beforeAll(async () => {
    [bed.gateway, bed.upstream] = await Promise.all([startGateway({ env }), startMockAgent()]);
    bed.admin = bed.gateway.admin;
    bed.folder = await bed.admin.newFolder();
    bed.user = await bed.admin.newUser(bed.folder);
    const settings = await setUp(bed.folder);
    Object.assign(env, settings.env);
    await bed.gateway.kill('SIGTERM');
    await bed.gateway.start(settings.flags);
  });
  afterAll(() => Promise.all([bed.gateway.stop(), bed.upstream.stop()]));
  return bed;
}

describe.skipIf(!hasVault)(onRealVault('a folder mapped to Vault'), () => {
  let vault;
  const bed = useMappedFolder(async (folder) => {
    vault = await startVault();
    const flags = { 'vault-url': vault.url, 'vault-folders': `${folder}=gatehouse/sales` };
    return { flags, env: { GATEHOUSE_VAULT_TOKEN: await vault.newToken() } };
  });
  afterAll(() => vault?.stop());

  test('an agent is called with a secret from Vault', async () => {
    await vault.put('gatehouse/sales/Weather', { value: 'MARKER-vault' });
    const reply = await bed.call({ headers: headers('Weather') });
    expect(reply).toMatchObject({ status: 200, received: { 'x-api-key': 'Key MARKER-vault' } });
  });

  test.each([
    ['Absent', undefined, 'in Vault'],
    ['Forbidden', { value: 'MARKER' }, 'Vault forbids'],
    ['List', { a: 'MARKER', b: 'MARKER' }, 'KeyValueList'],
    ['TwoLines', { value: 'MARKER\r\nx-other: 1' }, 'line break'],
  ])('the asset %s fails the call, and the agent receives nothing', async (name, data, cause) => {
    if (data) await vault.put(`gatehouse/sales/${name}`, data);
    const reply = await bed.call({ headers: headers(name) });
    expectRefusal(reply, 502, 'ASSET_UNAVAILABLE', name, cause);
    expect(reply.received).toBeUndefined();
  });
});

describe('a folder mapped to UiPath', () => {
  let uipath;
  const bed = useMappedFolder(async (folder) => {
    uipath = await startUipathStandIn();
    const map = `${folder}=${THERE}`;
    return {
      flags: { ...uipath.flags, 'uipath-asset-folders': map, 'uipath-connection-folders': map },
      env: uipath.env,
    };
  });
  afterAll(() => uipath?.stop());

  async function connectionIn(uipathFolder, fields) {
    const externalId = uipath.putConnection(uipathFolder, fields);
    const body = { name: externalId, kind: 'integration-service', externalId };
    const created = await bed.admin.post(`/folders/${bed.folder}/connections`, body);
    expect(created.status, created.text).toBe(201);
    return created.body.id;
  }

  test('an agent is called with an Orchestrator asset and an Integration Service token', async () => {
    uipath.putAsset(THERE, { Name: 'Login', ValueType: 'Credential', CredentialPassword: 'MARKER-password' });
    const connectionId = await connectionIn(THERE, { token: 'MARKER-token', expiresIn: 3600 });
    expect(await bed.call({ headers: headers('Login'), connectionId })).toMatchObject({
      status: 200,
      received: { 'x-api-key': 'Key MARKER-password', authorization: 'Bearer MARKER-token' },
    });
  });

  test.each([
    ['in another UiPath folder', randomUUID(), 'Enabled', 'no such connection'],
    ['that has expired', THERE, 'Expired', 'expired'],
  ])('a connection %s fails the call, and the agent receives nothing', async (_, folder, state, cause) => {
    const reply = await bed.call({ connectionId: await connectionIn(folder, { token: 'MARKER', state }) });
    expectRefusal(reply, 502, 'CONNECTION_UNAVAILABLE', cause);
    expect(reply.received).toBeUndefined();
  });

  test('the store is not asked for a caller who may not read assets', async () => {
    uipath.putAsset(THERE, { Name: 'Unread', ValueType: 'Text', StringValue: 'MARKER' });
    const role = { name: 'Caller', permissions: ['MCPServers.View'] };
    expect((await bed.admin.post('/roles', role)).status).toBe(201);
    uipath.requests.length = 0;
    const reply = await bed.call({ headers: headers('Unread') }, await bed.admin.newUser(bed.folder, [role.name]));
    expectRefusal(reply, 403, 'ASSET_FORBIDDEN', 'Assets.View');
    expect([reply.received, uipath.requests]).toEqual([undefined, []]);
  });
});

test('half a set-up stops the command with one line', async () => {
  const flags = ['--port', '0', '--data-dir', scratchFile('data'), '--vault-url', 'https://vault.test'];
  const { code, stderr } = await gatehouse(['serve', ...flags]);
  expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining('also needs --vault-folders')]]);
});
