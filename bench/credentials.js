import { randomUUID } from 'node:crypto';
import { request } from 'undici';
import { compare, table, whole } from './compare.js';
import { AGENTS, CALLERS, KEY, send } from './payloads.js';
import { AUDIENCE, startIssuer } from './peers/issuer.js';
import { startGatehouse, times } from './subjects.js';

async function applicationToken({ api, folder, origin }, n) {
  const { id, clientId, clientSecret } = await api('POST', '/applications', { name: `application-${n}` });
  await api('PUT', `${folder}/members/${id}`, { roles: ['Automation User'] });
  const form = { grant_type: 'client_credentials', client_id: clientId, client_secret: clientSecret };
  const { body } = await request(`${origin}/identity_/connect/token`, {
    method: 'POST',
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
    body: String(new URLSearchParams(form)),
  });
  return (await body.json()).access_token;
}

/** One gateway, called in each way in turn. Every agent has an asset or a connection of its own. */
export async function credentials(agent, timing) {
  const issuer = await startIssuer();
  const plain = await startGatehouse(agent, {
    env: { GATEHOUSE_OIDC_ISSUER: issuer.url, GATEHOUSE_OIDC_AUDIENCE: AUDIENCE },
  });
  const { api, folder, register } = plain;
  await api('PUT', `${folder}/group-mappings`, { group: issuer.group, roles: ['Automation User'] });

  const withAsset = async (n) => {
    await api('POST', `${folder}/assets`, { name: `Key${n}`, type: 'Secret', value: KEY });
    return register(`with-asset-${n}`, { headers: [{ name: 'X-Api-Key', value: `%ASSETS/Key${n}%` }] });
  };
  const withConnection = async (n) => {
    const client = {
      kind: 'client-credentials',
      tokenUrl: `${issuer.url}/token`,
      clientId: 'bench',
      clientSecret: KEY,
    };
    const { id } = await api('POST', `${folder}/connections`, { name: `Connection ${n}`, ...client });
    return register(`with-connection-${n}`, { connectionId: id });
  };
  const subjects = [
    { ...plain, name: 'A personal token and a fixed header' },
    { ...plain, name: "An application's JWT", tokens: await times(CALLERS, (n) => applicationToken(plain, n)) },
    {
      ...plain,
      name: "An issuer's JWT, with its role from a group",
      tokens: await times(CALLERS, () => issuer.token(randomUUID())),
    },
    { ...plain, name: 'An asset in the header', paths: await times(AGENTS, withAsset) },
    { ...plain, name: 'A connection', paths: await times(AGENTS, withConnection) },
  ];

  const results = await compare(subjects, send(), { connections: 32, ...timing });
  const row = table('Credentials', ['A small call with', 'Calls per CPU-second', 'Of the first row']);
  results.forEach(({ rate, ratio }, n) => row([subjects[n].name, whole(rate), `${whole(100 * ratio)}%`]));
  await plain.stop();
  issuer.stop();
}
