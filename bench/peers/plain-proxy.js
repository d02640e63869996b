// What someone would write instead of running a gateway: a token check, one injected header, and one log line a call.
import { hash } from 'node:crypto';
import proxy from '@fastify/http-proxy';
import fastify from 'fastify';
import { pino } from 'pino';
import { KEY, peerTokens } from '../payloads.js';

const [upstream, logFile] = process.argv.slice(2);
const callers = new Map(peerTokens().map((token, caller) => [hash('sha256', `Bearer ${token}`), caller]));
const log = pino(pino.destination(logFile));
const app = fastify();

app.addHook('onRequest', (request, reply, done) => {
  request.caller = callers.get(hash('sha256', request.headers.authorization ?? ''));
  if (request.caller === undefined) reply.code(401).send();
  else done();
});
app.addHook('onResponse', ({ caller, method, url }, reply, done) => {
  log.info({ caller, method, url, status: reply.statusCode, ms: reply.elapsedTime });
  done();
});
app.register(proxy, {
  upstream,
  undici: { connections: 1024 },
  replyOptions: { rewriteRequestHeaders: (_, headers) => ({ ...headers, authorization: undefined, 'x-api-key': KEY }) },
});

console.log(`listening on ${await app.listen({ host: '127.0.0.1', port: 0, backlog: 4096 })}`);
