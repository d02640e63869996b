// The gateway under /gateway in an application's own server.
//
//   GATEHOUSE_URL=http://127.0.0.1:3000/gateway gatehouse status
import { gatewayPlugin } from 'a2a-gatehouse';
import { fastify } from 'fastify';

// The defaults suit neither a long history at the start nor a long name in a URL.
const app = fastify({ pluginTimeout: 0, routerOptions: { maxParamLength: 2048 } });
app.get('/', () => 'The application itself');
await app.register(gatewayPlugin, { prefix: '/gateway', environment: process.env });

console.log(`listening on ${await app.listen({ host: '127.0.0.1', port: Number(process.env.PORT ?? 3000) })}`);
process.once('SIGTERM', () => void app.close());
