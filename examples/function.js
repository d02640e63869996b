// A gateway with an agent in its own process. It reads the same variables as "gatehouse serve".
//
//   node examples/function.js
//   gatehouse deployment add Counter --runtime function --runtime-name counter
//   gatehouse call Counter
import { createGateway, textOf } from 'a2a-gatehouse';

async function* counter(turn) {
  const said = [...(await turn.history()), turn.message].filter(({ role }) => role === 'user');
  const words = said.flatMap(({ parts }) => textOf(parts).match(/\S+/g) ?? []).length;
  yield `You have written ${words} words so far.`;
  yield { kind: 'data', data: { words } };
}

const gateway = await createGateway({
  environment: process.env,
  adapters: { agentFunctions: { counter } },
});
console.log(`listening on ${gateway.url}`);
process.once('SIGINT', gateway.close).once('SIGTERM', gateway.close);
