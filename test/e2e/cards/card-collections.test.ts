import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fetchCard } from '../../support/a2a.js';
import { expectRefusal, useScene } from '../../support/scene.js';
import { expectServedAt, proseOf } from '../../support/served-cards.js';

// These cards may name real hosts, so they are only ever pasted: never called, and never refreshed.
const scene = useScene({ flags: { 'public-url': 'https://gateway.test' } });

/** The keys and values that only an agent's own authentication has. */
const OWN_SCHEME = /"(\w*(apikey|oauth2|openidconnect|mtls)\w*|flows|authentication|credentials|signatures)":/;

function expectationsIn(folder) {
  const [, ...rows] = readFileSync(join(folder, 'EXPECTED.tsv'), 'utf8').trim().split(/\r?\n/);
  return rows.map((row) => {
    const [file, ...urls] = row.split('\t');
    const offers = ['0.3', '1.0'].map((version, index) => [version, urls[index]]).filter(([, url]) => url !== '-');
    return { file, endpoints: Object.fromEntries(offers.map(([version, url]) => [version, new URL(url).href])) };
  });
}

function testCardsIn(folder) {
  const expectations = expectationsIn(folder);

  test('each has an expectation', () => {
    const files = readdirSync(folder).filter((file) => file.endsWith('.json'));
    expect(expectations.map(({ file }) => file).sort()).toEqual(files.sort());
  });

  test.each(expectations)('$file', async ({ file, endpoints }) => {
    const reply = await scene.register({ agentCardJson: readFileSync(join(folder, file), 'utf8'), name: undefined });
    if (Object.keys(endpoints).length === 0) return expectRefusal(reply, 400, 'CARD_UNUSABLE', 'It offers');

    const { a2aUrl, endpoints: found } = reply.body;
    expect(Object.fromEntries(found.map(({ version, url }) => [version, url]))).toEqual(endpoints);

    for (const version of ['0.3', '1.0']) {
      const url = scene.gateway.url + new URL(a2aUrl).pathname;
      const served = await fetchCard(url, scene.admin.token, { 'a2a-version': version });
      if (version === '0.3' && !endpoints[version]) {
        expectRefusal(served, 400, 'VERSION_NOT_SUPPORTED');
        continue;
      }
      await expectServedAt(a2aUrl, served.body, version);
      const prose = proseOf(served.body, a2aUrl);
      for (const endpoint of Object.values(endpoints)) expect(prose).not.toContain(new URL(endpoint).hostname);
      expect(prose).not.toMatch(OWN_SCHEME);
    }
  });
}

describe("the project's own cards", () => testCardsIn(join(import.meta.dirname, 'own')));

const publicCards = process.env.GATEHOUSE_TEST_CARDS;
if (publicCards) describe('public cards', () => testCardsIn(publicCards));
else test.skip('public cards (GATEHOUSE_TEST_CARDS names no folder of them)');
