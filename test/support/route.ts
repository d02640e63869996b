// In the project `relay`, every agent that a test registers is reached through a relay, and the test is none the wiser.

export const IS_RELAYED = process.env.GATEHOUSE_TEST_ROUTE === 'relay';

/** The client's allow-list: each server that the tests have started. */
const allowed = [];
export const allowOrigin = (origin) => void allowed.push(new URL(origin));

/** By the URL of their gateway. */
const relays = new Map();

async function runClient(url, token) {
  const [{ Carrier, SOCKET_OPTIONS }, { keepLinked }, { Secret }] = await Promise.all([
    import('../../src/adapters/relay/carrier.js'),
    import('../../src/adapters/relay-client/relay-client.js'),
    import('../../src/domain/secret.js'),
  ]);
  const stopping = new AbortController();
  const options = { allowed, maxConnections: 1000, graceMs: 0, stop: stopping.signal, warn() {} };
  const link = { socketOptions: SOCKET_OPTIONS, carrierOf: (socket) => new Carrier(socket) };
  await new Promise((say, reject) =>
    keepLinked({ url, token: new Secret(token) }, { ...options, ...link, say }).then(reject),
  );
  return () => stopping.abort();
}

/** For a gateway that has just started, or started again. */
export async function openRoute(url, admin, earlier = undefined) {
  if (!IS_RELAYED) return { close() {} };
  const relay = earlier?.relay ?? (await admin.post('/relays', { name: 'Test relay', folderKeys: [] })).body;
  const route = { relay, admin, turn: Promise.resolve(), close: await runClient(url, relay.token) };
  relays.set(url, route);
  return route;
}

/** A request about an agent, as someone who meant the same for one behind the relay would write it. */
export async function routed(url, path, body) {
  const [, folderKey, slug] = (IS_RELAYED && /^\/folders\/([^/]+)\/agents(\/[^/]+)?$/.exec(path)) || [];
  if (!folderKey) return body;
  const route = relays.get(url);
  const { id: relayId } = route.relay;
  if (slug) return { ...body, approveSecrets: body.approveSecrets?.replace(/,|$/g, ` via relay ${relayId}$&`) };

  await (route.turn = route.turn.then(async () => {
    const { folderKeys } = (await route.admin.get(`/relays/${relayId}`)).body;
    await route.admin.patch(`/relays/${relayId}`, { folderKeys: [...folderKeys, folderKey] });
  }));
  return { relayId, pushNotifications: true, ...body };
}
