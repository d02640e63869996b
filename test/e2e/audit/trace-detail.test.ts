import { expect, test } from 'vitest';
import { call } from '../../support/a2a.js';
import { deploy, saying, talk } from '../../support/inbound.js';
import { useScene } from '../../support/scene.js';

const scene = useScene();

test("a failure's detail names a host only to those who may see that kind of agent's address", async () => {
  const { admin, folder, upstream } = scene;
  const agent = await scene.newAgent();
  const deployed = await deploy(admin, folder, { runtime: { kind: 'openai', baseUrl: upstream.origin, model: 'm' } });
  await upstream.stop();
  await call(agent.a2aUrl, admin.token);
  await talk(deployed, admin).post(saying('Hello'));

  const kindsShownWith = async (permission) => {
    await admin.post('/roles', { name: permission, permissions: ['Traces.View', permission] });
    const { items } = (await (await scene.newUser(permission)).get('/traces')).body;
    return items.filter(({ detail }) => detail?.includes(upstream.host)).map(({ kind }) => kind);
  };
  expect(await kindsShownWith('Audit.View')).toEqual(['inbound', 'call']);
  expect(await kindsShownWith('MCPServers.Edit')).toEqual(['call']);
  expect(await kindsShownWith('Deployments.Edit')).toEqual(['inbound']);
});
