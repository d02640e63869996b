import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { call, codeOf, sendMessage } from '../../support/a2a.js';
import { onPath } from '../../support/browser.js';
import { eventually } from '../../support/call-bed.js';
import {
  clipboardOf,
  complete,
  consoleScene,
  dialogOf,
  expectSound,
  fillIn,
  follow,
  goTo,
  hasBrowser,
  panelOf,
  press,
  rowOf,
  submit,
  takeSecret,
  textOf,
} from '../../support/console.js';
import { sentOnCall } from '../../support/credentials.js';
import { cleanEnv } from '../../support/gateway.js';

const saying = (text) => sendMessage('0.3', { parts: [{ kind: 'text', text }] });

describe.skipIf(!hasBrowser)('agents in the console', () => {
  const scene = consoleScene();

  test.skipIf(!onPath('curl'))('an empty folder leads to a first call, by the command that it shows', async () => {
    const page = await scene.open(`/folders/${scene.folder}`);
    await page.getByRole('heading', { name: 'Get started' }).waitFor();
    await expectSound(page, 'start-empty');
    await press(page, 'Deploy an echo agent');
    await complete(page, 'New token', { Name: 'Terminal' }, 'Create');
    const env = { ...cleanEnv(), GATEHOUSE_TOKEN: await takeSecret(page, 'the token') };
    expect(await page.getByRole('img', { name: 'Done' }).count()).toBe(1);

    await press(page, 'Copy the command');
    const { stdout } = await promisify(execFile)('sh', ['-c', await clipboardOf(page)], { env });
    expect(JSON.parse(stdout).result.task.status.message.parts).toEqual([{ text: 'Hello' }]);
    await page.getByRole('link', { name: 'Open the traces' }).waitFor();
    await expectSound(page, 'start-done');
    await follow(page, 'Gatehouse');
    await page.getByRole('heading', { name: 'Remote agents' }).waitFor();
    await expectSound(page, 'agents-empty');
  });

  test('an agent is previewed and registered by its URL, with a header and a guardrail', async () => {
    const page = await scene.visit('agents');
    await follow(page, 'Register an agent');
    await fillIn(page, { 'Card URL': scene.upstream.origin, Headers: 'X-Team blue' });
    await press(page, 'Preview card');
    await textOf(page.getByRole('alert')).toBe('Line 1 of the headers has no colon. Write a header as Name:Value.');
    expect(scene.upstream.gets).toEqual([]);

    await fillIn(page, { Headers: '\n X-Api-Key : s3cret \n' });
    await press(page, 'Preview card');
    await textOf(panelOf(page, 'Preview')).toContain('Repeats things');
    expect(scene.upstream.gets.at(-1).headers['x-api-key']).toBe('s3cret');
    expect((await scene.read('agents')).items).toEqual([]);
    await complete(page, 'Add guardrail', { Name: 'cards' }, 'Add');
    await expectSound(page, 'register');
    await press(page, 'Register');

    await page.getByRole('heading', { name: 'Mock agent', level: 1 }).waitFor();
    await expectSound(page, 'agent');
    const agent = await scene.read('agents/mock-agent');
    expect((await sentOnCall(scene.upstream, agent, scene.admin))['x-api-key']).toBe('s3cret');
    expect(codeOf(await call(agent.a2aUrl, scene.admin.token, saying('4111 1111 1111 1111')))).toBe(
      'GUARDRAIL_BLOCKED',
    );
  });

  test('a card is pasted, or opened as Windows saves it, and nothing is fetched', async () => {
    const page = await scene.visit('agents/_new');
    await page.getByLabel('Paste JSON').check();
    await fillIn(page, { 'Card JSON': '{"name":"No endpoint"}', Slug: 'pasted' });
    await press(page, 'Register');
    await textOf(page.getByRole('alert')).toContain('CARD_UNUSABLE');

    const text = JSON.stringify({ ...scene.upstream.card, name: 'Météo' }, null, 2);
    const saved = (encoding, mark = '\ufeff') => Buffer.from(mark + text.replaceAll('\n', '\r\n'), encoding);
    const open = (buffer) =>
      page.getByLabel('Or open a file').setInputFiles({ name: 'card.json', mimeType: 'application/json', buffer });
    await open(saved('latin1', ''));
    await textOf(panelOf(page, 'Card')).toContain('card.json cannot be read as UTF-8 text. Save it as UTF-8.');
    for (const file of [saved('utf16le'), saved('utf16le').swap16(), saved('utf8')]) {
      await fillIn(page, { 'Card JSON': '' });
      await open(file);
      await eventually(() => page.getByLabel('Card JSON').inputValue()).toBe(text);
    }
    await textOf(panelOf(page, 'Card')).not.toContain('cannot be read');
    await press(page, 'Register');
    await page.getByRole('heading', { name: 'Météo', level: 1 }).waitFor();
    expect(await page.getByRole('button', { name: 'Refresh card' }).count()).toBe(0);
    expect(scene.upstream.gets).toEqual([]);
  });

  test('the list is paged and searched, shows states, and copies a URL', async () => {
    const weather = await scene.newAgent({ name: 'Weather', slug: 'weather', isActive: false });
    await Promise.all(Array.from({ length: 50 }, () => scene.newAgent({ agentCardJson: scene.upstream.card })));
    const page = await scene.visit('agents');
    await textOf(rowOf(page, 'Weather')).toContain('Inactive');
    expect(await rowOf(page, 'Copy URL').count()).toBe(50);
    await press(page, 'Next');
    await eventually(() => rowOf(page, 'Copy URL').count()).toBe(1);
    expect(await page.locator(':focus').innerText()).toBe('Next');
    await press(page, 'Previous');
    await eventually(() => rowOf(page, 'Copy URL').count()).toBe(50);
    expect((await rowOf(page, 'Weather').boundingBox()).y).toBeGreaterThan(0);

    // Rows that belong to the last search are marked until the next has answered.
    const held = new Promise((resolve) => page.route(/search=WEATH/, resolve, { times: 1 }));
    await fillIn(page, { 'Search agents': 'WEATH' });
    await page.locator('[aria-busy=true] table').waitFor();
    await (await held).continue();
    await page.locator('[aria-busy=false] table').waitFor();
    await press(rowOf(page, 'Weather'), 'Copy URL');
    expect(await clipboardOf(page)).toBe(weather.a2aUrl);
    await page.reload();
    await rowOf(page, 'Weather').waitFor();
    expect(await rowOf(page, 'Copy URL').count()).toBe(1);
    await expectSound(page, 'agents');
    await fillIn(page, { 'Search agents': 'zebra' });
    await textOf(page).toContain('Nothing matches “zebra”');
  });

  test('a refresh shows its difference before it changes anything, and asks before credentials move', async () => {
    const agent = await scene.newAgent({ headers: [{ name: 'X-Api-Key', value: 's3cret' }] });
    const page = await scene.visit(`agents/${agent.slug}`);
    await press(page, 'Refresh card');
    await textOf(dialogOf(page)).toContain('the very card that is stored');
    await press(page, 'Close');

    const moved = `${scene.upstream.origin.replace('127.0.0.1', 'localhost')}/rpc`;
    Object.assign(scene.upstream.card, { version: '1.1.0', url: moved, skills: [{ id: 'alerts', name: 'Alerts' }] });
    await press(page, 'Refresh card');
    await dialogOf(page).getByRole('insertion').filter({ hasText: '1.1.0' }).waitFor();
    expect(await dialogOf(page).getByRole('deletion').allInnerTexts()).toContain('1.0.0');
    await press(page, 'Apply changes');
    await textOf(dialogOf(page).getByRole('status')).toContain(`credentials to ${new URL(moved).origin}`);
    await expectSound(page, 'refresh');
    expect((await scene.read(`agents/${agent.slug}`)).revision).toBe(agent.revision);
    await press(page, 'Trust and continue');
    await textOf(panelOf(page, 'Card')).toContain('Alerts');
  });

  test('a test of the connection names the step that fails', async () => {
    const agent = await scene.newAgent();
    const page = await scene.visit(`agents/${agent.slug}`);
    await press(page, 'Test connection');
    await textOf(dialogOf(page)).toContain('The gateway reaches the agent');
    scene.upstream.onCall = (_, response) => response.writeHead(401).end();
    await press(page, 'Test again');
    const failed = dialogOf(page)
      .getByRole('listitem')
      .filter({ has: page.getByRole('img', { name: 'failed' }) });
    await textOf(failed).toMatch(/^Credentials.*401/s);
    await expectSound(page, 'test-connection');
  });

  test('guardrails are added, tried, changed and removed, and a key stays as it is', async () => {
    const hook = {
      name: 'review',
      check: 'hook',
      action: 'log',
      url: `${scene.upstream.origin}/hook`,
      apiKey: 'hook-key',
    };
    const agent = await scene.newAgent({ guardrails: [hook] });
    const page = await scene.visit(`agents/${agent.slug}/guardrails`);
    await press(page, 'Add guardrail');
    await fillIn(page, { Name: 'projects', Check: { choose: 'Words' }, Action: { choose: 'Redact' } });
    await expectSound(page, 'guardrail-dialog');
    await submit(page, { 'Words or phrases': 'blue bird\n\nfalcon ' }, 'Add');
    await complete(page, 'Edit review', { 'Timeout in milliseconds': 9000 }, 'Save');
    await fillIn(page, { Text: 'About Blue Bird' });
    await press(page, 'Screen it');
    await textOf(page.getByRole('group', { name: 'the redacted text' })).toMatch(/^About \[redacted/);
    expect(scene.upstream.calls.at(-1).headers.authorization).toBe('Bearer hook-key');
    await expectSound(page, 'guardrails');

    await complete(page, 'Remove review', {}, 'Remove');
    expect((await scene.read(`agents/${agent.slug}`)).guardrails).toEqual([
      { name: 'projects', check: 'words', action: 'redact', words: ['blue bird', 'falcon'] },
    ]);
  });

  test('settings are changed, though not over a change that the person has not seen, and the agent is removed', async () => {
    const agent = await scene.newAgent({ name: 'Weather' });
    const page = await scene.visit(`agents/${agent.slug}/settings`);
    await press(panelOf(page, 'Calls'), 'Edit');
    await fillIn(page.getByRole('group', { name: 'Limit for each caller' }), { Requests: 5 });
    await expectSound(page, 'calls-dialog');
    await submit(page, { 'While idle': 9000, 'Extra methods': 'b/c, a' }, 'Save');
    await complete(panelOf(page, 'General'), 'Edit', { Name: 'Forecast', Active: false }, 'Save');
    expect(await scene.read(`agents/${agent.slug}`)).toMatchObject({
      name: 'Forecast',
      isActive: false,
      tasks: 'private',
      extraMethods: ['a', 'b/c'],
      timeouts: { idleMs: 9000 },
      rateLimits: { perCaller: { requests: 5, periodSeconds: 60 } },
    });
    await expectSound(page, 'settings');

    await press(panelOf(page, 'General'), 'Edit');
    await scene.admin.patch(agent.path, { name: 'Theirs' });
    await press(page, 'Save');
    await textOf(dialogOf(page)).toContain('Someone changed this after you opened it');
    await press(page, 'Cancel');
    await page.getByRole('heading', { name: 'Theirs', level: 1 }).waitFor();
    await complete(page, 'Remove…', {}, 'Remove');
    await textOf(page).toContain('No remote agents in this folder');
    await page.goto(`${scene.gateway.url}/#${agent.path}`);
    await page.reload();
    await textOf(page).toContain('This folder has no such agent');
  });

  test('an agent is deployed with a tool, allowed to use connections, released again and removed', async () => {
    const tool = await scene.newAgent({ slug: 'weather' });
    const page = await scene.visit('deployments');
    await press(page, 'Deploy an agent');
    const model = { 'Base URL': `${scene.upstream.origin}/v1`, Model: 'small', 'API key': 'model-key' };
    await fillIn(page, { Name: 'Assistant', ...model, [tool.slug]: true });
    await expectSound(page, 'deploy-dialog');
    await press(page, 'Deploy');
    await textOf(panelOf(page, 'Card')).toContain('Assistant');
    const [{ id, a2aUrl }] = (await scene.read('deployments')).items;
    await press(page, 'Copy URL');
    expect(await clipboardOf(page)).toBe(a2aUrl);

    await complete(page, 'Allow…', {}, 'Allow');
    expect((await scene.read(`deployments/${id}/consent`)).allowedTools).toEqual(['weather']);
    await expectSound(page, 'deployment');
    await press(page, 'Withdraw');
    await page.getByRole('button', { name: 'Allow…' }).waitFor();

    // Another agent that takes a tool's slug becomes the tool only when the person says so.
    await scene.admin.delete(tool.path);
    await scene.newAgent({ slug: tool.slug });
    await page.reload();
    await complete(page, 'New release', { Version: '1.1.0' }, 'Release');
    await textOf(page).toContain('The tool weather has been removed');
    await complete(
      page,
      'New release',
      { Version: '2.0.0', 'Use the agents that have these slugs now': true },
      'Release',
    );
    await textOf(page).not.toContain('has been removed');
    await textOf(panelOf(page, 'Card')).toContain('2.0.0');
    await call(a2aUrl, scene.admin.token);
    expect(scene.upstream.calls[0].headers.authorization).toBe('Bearer model-key');
    await goTo(page, 'Deployed agents');
    await rowOf(page, '2.0.0').waitFor();
    await expectSound(page, 'deployments');
    await follow(page, 'Assistant');
    await complete(page, 'Remove…', {}, 'Remove');
    await textOf(page).toContain('No deployed agents in this folder');
  });
});
