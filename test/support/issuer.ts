import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { OAuth2Issuer, OAuth2Service } from 'oauth2-mock-server';

export const AUDIENCE = 'api://gatehouse';

/** oauth2-mock-server on loopback, behind a listener that counts requests and lets a test answer in its place. */
export async function startIssuer(algorithm = 'RS256') {
  let service;
  const server = createServer((request, response) => {
    issuer.requests.push(request.url);
    const pass = () => service.requestHandler(request, response);
    issuer.onRequest(request, response, pass);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const issuer = {
    url: `http://127.0.0.1:${server.address().port}`,
    requests: [],
    onRequest: (_request, _response, pass) => pass(),
    keyFetches: () => issuer.requests.filter((path) => path === '/jwks').length,
    /** Tokens are signed with the newest key. */
    kid: '',
    async addKey() {
      issuer.kid = (await service.issuer.keys.generate(algorithm)).kid;
    },
    /** Withdraws every key, and makes a new one. */
    async replaceKeys() {
      service = new OAuth2Service(Object.assign(new OAuth2Issuer(), { url: issuer.url }));
      await issuer.addKey();
    },
    /** An access token of a new person. A claim that is undefined is left out. */
    token: (claims = {}, header = {}) =>
      service.issuer.buildToken({
        kid: issuer.kid,
        scopesOrTransform(ownHeader, payload) {
          Object.assign(ownHeader, header);
          Object.assign(payload, { aud: AUDIENCE, sub: randomUUID(), jti: randomUUID() }, claims);
        },
      }),
    stop() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
  await issuer.replaceKeys();
  return issuer;
}

export const secondsFromNow = (seconds) => Math.floor(Date.now() / 1000) + seconds;
