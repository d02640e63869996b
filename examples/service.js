// An agent service. It greets its caller, and passes the message on to its first tool if it has one.
//
//   node examples/service.js &
//   gatehouse serve --runtime-services greeter=http://127.0.0.1:8702/
//   gatehouse deployment add Greeter --runtime service --runtime-name greeter
//   gatehouse call Greeter
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

function* answer({ caller, message, history, tools, toolResults }) {
  if (toolResults.length > 0) return yield { parts: toolResults[0].parts, done: true };
  yield { parts: [{ text: `Hello, ${caller.name}. ` }] };
  yield { parts: [{ text: `This is message ${history.length + 1}. ` }] };
  yield { toolCalls: tools.slice(0, 1).map(({ name }) => ({ tool: name, parts: message.parts })), done: true };
}

// A service that others can reach must check the caller's token, which is in the Authorization header.
const server = createServer(async (request, response) => {
  const turn = await json(request).catch(() => undefined);
  if (!turn?.toolResults) return response.writeHead(400).end();
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of answer(turn)) response.write(`data: ${JSON.stringify(event)}\n\n`);
  response.end();
});
server.listen(process.env.PORT ?? 8702, '127.0.0.1', () =>
  console.log(`listening on http://127.0.0.1:${server.address().port}`),
);
