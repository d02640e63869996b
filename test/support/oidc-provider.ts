import { once } from 'node:events';
import { createServer } from 'node:http';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';
import { AUDIENCE } from './issuer.js';

/** oidc-provider on loopback, with a public client `cli`, which the console uses too, and a confidential one, `robot`. */
export async function startProvider() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });

  const provider = {
    url,
    /** The grant type of each token request that succeeded. */
    grants: [],
    stop() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
  const library = new Provider(url, {
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ['test'] },
    clients: [
      {
        client_id: 'cli',
        application_type: 'native',
        token_endpoint_auth_method: 'none',
        redirect_uris: ['http://127.0.0.1/callback', 'http://127.0.0.1/', 'http://127.0.0.1/gatehouse/'],
        grant_types: ['authorization_code', 'refresh_token', 'urn:ietf:params:oauth:grant-type:device_code'],
      },
      { client_id: 'robot', client_secret: 'robot-secret', grant_types: ['client_credentials'], response_types: [] },
    ],
    features: {
      clientCredentials: { enabled: true },
      deviceFlow: { enabled: true },
      revocation: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: () => ({ scope: 'call', audience: AUDIENCE, accessTokenFormat: 'jwt' }),
      },
    },
    clientBasedCORS: () => true,
    // Each refresh token of a public client works once, and using one again ends the grant.
    issueRefreshToken: () => true,
    extraTokenClaims: (_, { accountId }) => accountId && { preferred_username: accountId, groups: ['staff'] },
  });
  library.on('grant.success', ({ oidc }) => provider.grants.push(oidc.params.grant_type));
  server.on('request', library.callback());
  return provider;
}

/** Stands in for a person at a browser: follows redirects and submits each form. Resolves to the last page. */
export async function browse(start, typed) {
  const cookies = new Map();
  let [url, body] = [new URL(start), undefined];
  for (let step = 0; step < 20; step++) {
    if (url.hostname !== '127.0.0.1') throw new Error(`A page leads away from loopback, to ${url.origin}`);
    const headers = { cookie: [...cookies.values()].join('; ') };
    const response = await fetch(url, { method: body ? 'POST' : 'GET', body, headers, redirect: 'manual' });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split('=')[0], cookie.split(';')[0]);

    const page = await response.text();
    const [, action, form = ''] = /<form[^>]* action="([^"]+)"(.*?)<\/form>/s.exec(page) ?? [];
    const next = response.headers.get('location') ?? action;
    if (!next) return page;
    const fields = [...form.matchAll(/<input[^>]*? name="(\w+)"(?: value="([^"]*)")?/g)];
    url = new URL(next, url);
    body = action && new URLSearchParams(fields.map(([, name, value]) => [name, typed[name] ?? value ?? 'x']));
  }
  throw new Error('The sign-in went round in circles');
}
