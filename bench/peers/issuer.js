import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';

export const AUDIENCE = 'api://gatehouse';

/** An OpenID Connect issuer with a token endpoint. Its tokens are about as long as a company's, near 900 characters. */
export async function startIssuer() {
  const { publicKey, privateKey } = await generateKeyPair('RS256');
  const keys = [await exportJWK(publicKey)];
  const token = (sub) =>
    new SignJWT({
      sub,
      iss: url,
      aud: AUDIENCE,
      azp: randomUUID(),
      email: `${sub}@example.com`,
      scope: 'agents',
      groups,
    })
      .setProtectedHeader({ alg: 'RS256', typ: 'at+jwt' })
      .setIssuedAt()
      .setExpirationTime('1h')
      .sign(privateKey);
  const groups = Array.from({ length: 4 }, () => randomUUID());

  const server = createServer(async (request, response) => {
    const answer =
      request.method === 'POST'
        ? { access_token: await token(randomUUID()), token_type: 'Bearer', expires_in: 3600 }
        : { issuer: url, jwks_uri: `${url}/keys`, keys };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, token, group: groups[0], stop: () => server.close() };
}
