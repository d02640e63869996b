import { describe, expect, test } from 'vitest';
import { call, fetchCard } from '../../support/a2a.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const [PUBLIC_URL, BROWSER] = ['https://gateway.example/edge', 'https://app.example'];
const scene = useScene({ flags: { 'public-url': `${PUBLIC_URL}/`, 'cors-origins': BROWSER } });

/** Where a proxy would pass the request on to. */
const behindProxy = (url, path = '') => url.replace(PUBLIC_URL, scene.gateway.url + path);

describe('a public URL with a path', () => {
  test.each(['', '/edge'])('is in every URL handed out, whatever a request under "%s" claims', async (path) => {
    const agent = await scene.newAgent();
    expect(agent.a2aUrl).toBe(`${PUBLIC_URL}/default/default/agenthub_/a2a/remote/${scene.folder}/${agent.slug}/`);

    const claims = {
      'x-forwarded-host': 'other.example',
      'x-forwarded-proto': 'http',
      forwarded: 'host=other.example',
    };
    expect((await fetchCard(behindProxy(agent.a2aCardUrl, path), scene.admin.token, claims)).body.url).toBe(
      agent.a2aUrl,
    );
    expect((await call(behindProxy(agent.a2aUrl, path), scene.admin.token)).status).toBe(200);
    const openApi = await (await fetch(`${scene.gateway.url}${path}/openapi.json`)).json();
    expect(openApi.servers).toEqual([{ url: PUBLIC_URL }]);
  });

  test('is no endpoint for an agent, though its neighbours may be', async () => {
    expectRefusal(await scene.register({ agentCardJson: { url: `${PUBLIC_URL}/x` } }), 400, 'ADDRESS_IS_GATEWAY');
    expect((await scene.register({ agentCardJson: { url: `${PUBLIC_URL}-two/x` } })).status).toBe(201);
  });
});

describe('a browser', () => {
  const allowedBy = ({ headers }) => headers.get('access-control-allow-origin');
  const preflight = (url, origin) =>
    fetch(url, {
      method: 'OPTIONS',
      headers: { origin, 'access-control-request-method': 'POST', 'access-control-request-headers': 'authorization' },
    });

  test('at a listed origin passes its preflight without a token, and can read cards, replies and refusals', async () => {
    const agent = await scene.newAgent();
    const [url, from] = [behindProxy(agent.a2aUrl), { origin: BROWSER }];
    const replies = [
      await preflight(url, BROWSER),
      await preflight(behindProxy(agent.a2aCardUrl), BROWSER),
      await fetchCard(url, scene.admin.token, from),
      await call(url, scene.admin.token, undefined, from),
      await call(url, 'no token', undefined, from),
    ];
    expect(replies.map(({ status }) => status)).toEqual([204, 204, 200, 200, 401]);
    expect(replies.map(allowedBy)).toEqual(replies.map(() => BROWSER));
    expect(replies[0].headers.get('access-control-allow-headers')).toBe('authorization');
    expect(replies[2].headers.get('vary')).toContain('Origin');
  });

  test('elsewhere gets no leave, and none gets it for the management API', async () => {
    const url = behindProxy((await scene.newAgent()).a2aUrl);
    const replies = [
      await preflight(url, 'https://other.example'),
      await fetchCard(url, scene.admin.token, { origin: 'https://other.example' }),
      await preflight(`${scene.gateway.url}/default/default/api/v1/folders`, BROWSER),
      await scene.admin.get('/me', undefined, { origin: BROWSER }),
    ];
    expect(replies.map(allowedBy)).toEqual([null, null, null, null]);
  });
});
