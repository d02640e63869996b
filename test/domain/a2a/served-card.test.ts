import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readCard } from '../../../src/domain/a2a/card.js';
import { servedCard } from '../../../src/domain/a2a/served-card.js';
import { expectServedAt, proseOf } from '../../support/served-cards.js';
import { cardsWithPlantedHosts } from './generated-cards.js';

const GATEWAY = 'https://gateway.test/agent/';

function serve(fields, version = '1.0', presentation = {}) {
  const { published, endpoints } = readCard({ url: 'https://agent.example/rpc', ...fields }).right;
  const defaults = { url: GATEWAY, hidden: [], name: 'Given name', description: '', pushNotifications: true };
  const card = servedCard(published, { ...defaults, interfaces: endpoints, ...presentation }, version);
  return JSON.parse(JSON.stringify(card));
}

describe('free text', () => {
  test.each([
    ['https://agent.example', 'POST to https://AGENT.example:8443/rpc?key=1.', `POST to ${GATEWAY}.`],
    ['https://agent.example', 'Runs on agent.example, daily', 'Runs on gateway.test, daily'],
    ['https://agent.example', 'See https://docs.example/guide', 'See https://docs.example/guide'],
    ['https://bücher.example', '在bücher.example或xn--bcher-kva.example上', '在gateway.test或gateway.test上'],
    ['http://[2001:db8:0:0::1]', 'At [2001:db8:0:0::1]:80 or 2001:db8::1', 'At gateway.test or gateway.test'],
    ['http://weather:8080', 'The weather, from weather:8080', 'The weather, from gateway.test'],
    ['http://weather', 'Served at http://weather.', `Served at ${GATEWAY}.`],
    ['http://weather', 'Data from https://weather.example', 'Data from https://weather.example'],
  ])('of an agent at %s: "%s"', (url, description, served) => {
    expect(serve({ url, description }).description).toBe(served);
  });

  test("loses the hosts that only the registration names, such as the card's own", () => {
    const presentation = { hidden: ['https://cards.example/card.json'] };
    expect(serve({ name: 'From cards.example' }, '1.0', presentation).name).toBe('From gateway.test');
  });
});

describe('a link', () => {
  const linksOf = (url) => {
    const card = serve({ iconUrl: url, documentationUrl: url, provider: { organization: 'Acme', url } });
    return [card.iconUrl, card.documentationUrl, card.provider?.url];
  };

  test.each(['https://acme.example/about', 'data:image/png;base64,AAAA'])('to %s stays', (url) => {
    expect(linksOf(url)).toEqual([url, url, url]);
  });

  test.each([
    'http://agent.example:81/docs',
    'https://agent%2Eexample/docs',
    '/internal/docs',
    'https://user:pass@acme.example',
    'javascript:void(0)',
  ])('to %s is dropped', (url) => {
    expect(linksOf(url)).toEqual([undefined, undefined, undefined]);
  });
});

test("an extension's uri and an interface's tenant stay, since clients echo them", () => {
  const extension = { uri: 'https://agent.example/extension', required: true };
  const card = serve({
    supportedInterfaces: [{ url: 'https://agent.example', protocolBinding: 'JSONRPC', tenant: 'agent.example' }],
    capabilities: { extensions: [{ ...extension, params: { home: 'https://agent.example/home', depth: 2 } }] },
  });
  expect(card.supportedInterfaces[0].tenant).toBe('agent.example');
  expect(card.capabilities.extensions).toEqual([{ ...extension, params: { home: GATEWAY, depth: 2 } }]);
});

test("the agent's abilities are kept, under each version's own names", () => {
  const skill = { id: 'rain', name: 'Rain', description: 'Will it?', tags: ['weather'], examples: ['Today?'] };
  const fields = {
    version: '2.1',
    capabilities: { streaming: true, push_notifications: true, extended_agent_card: true },
    default_input_modes: ['image/png'],
    skills: [skill],
  };
  const capabilities = { streaming: true, pushNotifications: true };
  const common = { name: 'Given name', version: '2.1', defaultInputModes: ['image/png'], skills: [skill] };
  expect(serve(fields, '0.3')).toMatchObject({ ...common, capabilities, supportsAuthenticatedExtendedCard: true });
  expect(serve(fields)).toMatchObject({ ...common, capabilities: { ...capabilities, extendedAgentCard: true } });
});

test('no generated card is served with an upstream host or scheme, and the official SDKs read each one', async () => {
  const property = fc.asyncProperty(cardsWithPlantedHosts, async ({ card, traces, endpoints }) => {
    const { right: read } = readCard(card);
    expect(Object.fromEntries(read.endpoints.map(({ version, url }) => [version, url.href]))).toEqual(endpoints);

    for (const version of ['0.3', '1.0']) {
      const served = serve({ url: undefined, ...card }, version);
      expect(traces.filter((trace) => proseOf(served, GATEWAY).includes(trace))).toEqual([]);
      await expectServedAt(GATEWAY, served, version);
    }
  });
  await fc.assert(property, { seed: 20300101, numRuns: 300 });
});
