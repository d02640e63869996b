import { describe, expect, test } from 'vitest';
import { call } from '../../support/a2a.js';
import { eventually, resultOf } from '../../support/call-bed.js';
import { complete, consoleBed, expectSound, fillIn, follow, hasBrowser, press, textOf } from '../../support/console.js';
import { anotherServer } from '../../support/credentials.js';
import { asks, deploy, saying, startModel, talk } from '../../support/inbound.js';
import { sendJson } from '../../support/mock-agent.js';
import { expectNoMarkup, MARKUP } from './markup.js';

const rowsOf = (page) => eventually(() => page.getByRole('table', { name: 'Traces' }).locator('tbody tr').count());
const chart = (page, name) => textOf(page.getByRole('figure', { name }).locator('figcaption p'));

describe.skipIf(!hasBrowser)('traces in the console', () => {
  const bed = consoleBed();

  test('the charts count calls and errors, and the filters narrow the list', async () => {
    const [mock, { admin }] = [await anotherServer(), bed.gateway];
    const folder = await admin.newFolder();
    const page = await bed.open(`/folders/${folder}/traces`);
    await textOf(page).toContain('No traces here');

    const guardrails = [{ name: 'mail', check: 'pii', action: 'block' }];
    const weather = await admin.newAgent(folder, { name: 'Weather', agentCardJson: mock.card, guardrails });
    const odd = await admin.newAgent(folder, { name: MARKUP, agentCardJson: mock.card });
    const ada = await admin.newUser(folder);
    const { body } = await call(weather.a2aUrl, admin.token);
    await call(weather.a2aUrl, admin.token);
    const blocked = await call(weather.a2aUrl, ada.token, saying('ada@example.com'));
    await call(odd.a2aUrl, admin.token);
    await press(page, 'Refresh');
    await rowsOf(page).toBe(4);
    await chart(page, 'Calls').toMatch(/^4\b/);
    await chart(page, 'Errors').toBe('1 25% of calls');
    await chart(page, 'Latency').toMatch(/^[\d.]+ m?s .*p95/);
    await textOf(page.getByRole('table')).toContain(MARKUP);
    await expectNoMarkup(page);
    await expectSound(page, 'traces');

    await fillIn(page, { Agent: { choose: 'Weather' } });
    await rowsOf(page).toBe(3);
    await chart(page, 'Errors').toBe('1 33.3% of calls');
    const choice = page.getByLabel('Agent', { exact: true });
    await choice.focus();
    await eventually(() => choice.getByRole('option').allInnerTexts()).toEqual(['All agents', MARKUP, 'Weather']);
    await fillIn(page, { 'Only failures': true });
    await rowsOf(page).toBe(1);
    await fillIn(page, { 'Only failures': false, Agent: { choose: 'All agents' } });
    await rowsOf(page).toBe(4);
    await complete(page, 'Filters', { Caller: { choose: ada.name }, Guardrail: 'mail' }, 'Apply');
    await page.reload();
    await rowsOf(page).toBe(1);
    await expectSound(page, 'traces-filtered');

    const { traceId } = blocked.body.error.data[0].metadata;
    for (const [id, outcome] of [
      [body.result.id, /Weather\s+OK/],
      [` ${traceId.toUpperCase()} `, /Weather\s+Guardrail blocked/],
    ]) {
      await fillIn(page, { 'Find a trace or task by id': id });
      await textOf(page.getByRole('table')).toMatch(outcome);
      await rowsOf(page).toBe(1);
    }
    await follow(page, 'Weather');
    await textOf(page.getByRole('region', { name: 'Handling' })).toContain('mail blocked: email');
  });

  test('a period of a chart is read and chosen by keyboard, and paging reaches older calls', async () => {
    const [mock, { admin }] = [await anotherServer(), bed.gateway];
    const folder = await admin.newFolder();
    const agent = await admin.newAgent(folder, { agentCardJson: mock.card });
    await Promise.all(Array.from({ length: 51 }, () => call(agent.a2aUrl, admin.token)));
    const [{ at }] = (await admin.get(`/traces?agentId=${agent.id}`)).body.items;
    const [from, to] = [-3, 2].map((days) => new Date(Date.parse(at) + days * 86_400_000).toISOString().slice(0, 10));
    const page = await bed.open(`/folders/${folder}/traces?from=${from}&to=${to}`);
    await rowsOf(page).toBe(50);
    await press(page, 'Next');
    await rowsOf(page).toBe(1);

    const plot = page.getByRole('slider', { name: /^Calls by hour/ });
    await plot.press('Home');
    await chart(page, 'Calls').toMatch(/^0\b/);
    for (let hour = 0; hour < 72 + new Date(at).getUTCHours(); hour++) await page.keyboard.press('ArrowRight');
    await chart(page, 'Calls').toMatch(/^[1-9]/);
    await page.keyboard.press('Enter');
    await page.getByRole('slider', { name: /^Calls by minute/ }).waitFor();
    expect(decodeURIComponent(page.url())).toContain(`from=${at.slice(0, 13)}:00:00.000Z`);
  });

  test('a waterfall shows why a tool failed, and leads to the revision that served it', async () => {
    const [mock, model, { admin }] = [await anotherServer(), await startModel(), bed.gateway];
    const folder = await admin.newFolder();
    const weather = await admin.newAgent(folder, { slug: 'weather', name: 'Weather', agentCardJson: mock.card });
    const hotels = await admin.newAgent(folder, { slug: 'hotels', name: 'Hotels', agentCardJson: mock.card });
    await admin.patch(hotels.path, { description: 'As it was then' });
    const deployment = await deploy(admin, folder, {
      name: 'Concierge',
      runtime: model.runtime,
      tools: ['weather', 'hotels'],
    });
    model.script.push(asks([weather.slug, 'Rain?']), asks([hotels.slug, 'Rooms?']));
    const message = { messageId: 'm', role: 'ROLE_AGENT', parts: [{ text: 'Rain' }] };
    mock.onCall = (_, response) =>
      mock.calls.length > 1 ? response.writeHead(401).end() : sendJson(response, resultOf({ message }));
    await talk(deployment, admin).say('Plan my trip');
    await admin.patch(hotels.path, { description: 'As it is now' });

    const auditor = await admin.newUser(folder, ['Auditor']);
    const page = await bed.open(`/folders/${folder}/traces?agentId=${deployment.id}`, auditor.token);
    await follow(page, 'Concierge');
    const spans = page.getByRole('list', { name: 'Requests' }).getByRole('listitem');
    await eventually(() => spans.getByRole('button').allInnerTexts()).toEqual(['Concierge', 'Weather', 'Hotels']);
    await textOf(page.getByRole('alert')).toMatch(/401[^]*AGENT_REJECTED_CREDENTIAL/);
    const [turn, first, second] = await Promise.all(
      (await spans.locator('.track > div').all()).map((bar) => bar.boundingBox()),
    );
    expect(turn.x < first.x && first.x < second.x && second.x < turn.x + turn.width).toBe(true);
    await expectSound(page, 'trace');
    await press(page, 'Weather');
    await page.getByRole('alert').waitFor({ state: 'detached' });

    await admin.delete(hotels.path);
    await follow(spans.nth(2), 'Revision 2');
    await textOf(page.getByRole('region', { name: 'Revision 2' })).toContain('As it was then');

    await page.goto(`${bed.gateway.url}/#/folders/${folder}/traces/${'0'.repeat(31)}1`);
    await textOf(page).toContain('There is no such trace');
  });
});
