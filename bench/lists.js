import { median, table, whole } from './compare.js';
import { KEY } from './payloads.js';
import { AUDIENCE, startIssuer } from './peers/issuer.js';
import { startGatehouse, times } from './subjects.js';

const PAGES_TIMED = 100;

/** Fills every list of the configuration through the API, and gives their paths. Traces and history have parts of their own. */
async function fill({ api, folder, register }, issuer, size) {
  const add = (method, path, body) => times(size, (n) => api(method, path, body(`item-${n}`)));
  const named = (more) => (name) => ({ name, ...more });
  const roles = ['Automation User'];

  await times(size, (n) => register(`item-${n}`));
  const users = await add('POST', '/users', named());
  const [application] = await add('POST', '/applications', named());
  await add('POST', `/users/${users[0].id}/tokens`, named());
  await add('POST', `/applications/${application.id}/secrets`, named());
  await add('POST', '/roles', named({ permissions: ['MCPServers.View'] }));
  for (const scope of ['', folder]) {
    await times(size, (n) => api('PUT', `${scope}/members/${users[n].id}`, { roles }));
    await add('PUT', `${scope}/group-mappings`, (group) => ({ group, roles }));
  }
  const [deployment] = await add('POST', `${folder}/deployments`, named({ runtime: { kind: 'echo' } }));
  await add('POST', `${folder}/assets`, named({ type: 'Secret', value: KEY }));
  const client = { kind: 'client-credentials', tokenUrl: `${issuer.url}/token`, clientId: 'bench', clientSecret: KEY };
  await add('POST', `${folder}/connections`, named(client));
  await add('POST', '/relays', named({ folderKeys: [folder.split('/')[2]] }));
  await add('POST', '/folders', named());
  await add('POST', '/organizations', named());

  return [
    ['Agents', `${folder}/agents`],
    ['Deployed agents', `${folder}/deployments`],
    ['Assets', `${folder}/assets`],
    ['Connections', `${folder}/connections`],
    ['Relays', '/relays'],
    ['Folders', '/folders'],
    ['Users', '/users'],
    ["A user's tokens", `/users/${users[0].id}/tokens`],
    ['Applications', '/applications'],
    ["An application's secrets", `/applications/${application.id}/secrets`],
    ['Roles', '/roles'],
    ["A tenant's members", '/members'],
    ["A folder's members", `${folder}/members`],
    ["A tenant's group mappings", '/group-mappings'],
    ["A folder's group mappings", `${folder}/group-mappings`],
    ["An agent's callers", `${folder}/agents/item-0/callers`],
    ["A deployed agent's callers", `${folder}/deployments/${deployment.id}/callers`],
    ['Organizations', '/organizations'],
  ];
}

/** Reads the list from end to end, over again if it is short. Gives the median and the slowest page's milliseconds. */
async function walk({ api }, path, size) {
  const spent = [];
  while (spent.length < PAGES_TIMED) {
    let [query, count] = ['', 0];
    while (query !== undefined) {
      const start = performance.now();
      const { items, nextCursor } = await api('GET', path + query);
      if (items.length === 100) spent.push(performance.now() - start);
      count += items.length;
      query = nextCursor === null ? undefined : `?cursor=${nextCursor}`;
    }
    if (count < size) throw new Error(`${path} lists ${count} of ${size}`);
  }
  return [median(spent), Math.max(...spent)];
}

export async function lists(agent, sizes = [100, 10_000]) {
  const issuer = await startIssuer();
  const env = { GATEHOUSE_OIDC_ISSUER: issuer.url, GATEHOUSE_OIDC_AUDIENCE: AUDIENCE };
  const [few, many] = await Promise.all(
    sizes.map(async (size) => {
      const subject = await startGatehouse(agent, { agents: 0, tokens: 0, env });
      return { subject, size, paths: await fill(subject, issuer, size) };
    }),
  );
  const columns = ['List', ...sizes.map((size) => `Of ${whole(size)}`), 'Ratio', 'Slowest page'];
  const row = table('Median milliseconds for a page of 100', columns);
  for (const [n, [title]] of few.paths.entries()) {
    const [small] = await walk(few.subject, few.paths[n][1], few.size);
    const [large, slowest] = await walk(many.subject, many.paths[n][1], many.size);
    row([title, small.toFixed(1), large.toFixed(1), `${(large / small).toFixed(1)}×`, whole(slowest)]);
  }
  await Promise.all([few.subject.stop(), many.subject.stop()]);
  issuer.stop();
}
