// An agent in the gateway's own process, which consults a remote one. It runs on a throwaway gateway.
import { textOf, type AgentFunction } from 'a2a-gatehouse';
import { startScriptedAgent, startTestGateway } from 'a2a-gatehouse/testing';

const planner: AgentFunction = async function* (turn) {
  const forecast = await turn.tools.call('weather', turn.message.parts);
  yield `${turn.caller.name}, `;
  yield /rain/i.test(textOf(forecast.parts)) ? 'take an umbrella.' : 'leave your umbrella at home.';
};

const weather = await startScriptedAgent(['Rain all day.']);
const { admin, folderKey, newUser, close } = await startTestGateway({ adapters: { agentFunctions: { planner } } });

await admin.send('registerAgent', { params: { folderKey }, body: { slug: 'weather', agentCardUrl: weather.url } });
const deployment = await admin.send('createDeployment', {
  params: { folderKey },
  body: { name: 'Planner', runtime: { kind: 'function', name: 'planner' }, tools: ['weather'] },
});
const alice = await newUser('alice');
console.log((await alice.call(deployment, 'What about tomorrow?')).text);

await close();
weather.close();
