import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sseEvent } from '../../support/a2a.js';
import { eventually, newTask, resultOf, SSE } from '../../support/call-bed.js';
import { consoleBed, expectSound, fillIn, follow, hasBrowser, press, textOf } from '../../support/console.js';
import { anotherServer } from '../../support/credentials.js';
import { deploy, startModel } from '../../support/inbound.js';
import { sendJson } from '../../support/mock-agent.js';
import { startSdkAgent } from '../../support/sdk-peers.js';
import { expectNoMarkup, MARKUP } from './markup.js';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const lastTurn = (page) => page.getByRole('article').last();
const answersIn = (page) => page.getByRole('group', { name: 'The agent' }).allInnerTexts();
const chooseVersion = (page, version) => page.getByRole('radio', { name: `A2A ${version}` }).check();

/** Sends a message, and waits until its turn stands as expected. */
async function say(page, text, standing = 'Trace') {
  const turns = await page.getByRole('article').count();
  await fillIn(page, { Message: text });
  await page.getByLabel('Message', { exact: true }).press('Enter');
  await textOf(page.getByRole('article').nth(turns)).toContain(standing);
}

async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  return [download.suggestedFilename(), readFileSync(await download.path())];
}

describe.skipIf(!hasBrowser)('the playground', () => {
  const bed = consoleBed();

  async function openRemote(fields = {}, card = {}) {
    const [mock, folder] = [await anotherServer(), await bed.gateway.admin.newFolder()];
    const agent = await bed.gateway.admin.newAgent(folder, { agentCardJson: { ...mock.card, ...card }, ...fields });
    return { mock, folder, agent, page: await bed.open(`/folders/${folder}/playground?agent=${agent.slug}`) };
  }

  test('a deployed agent is chosen, streams its replies, and remembers across versions', async () => {
    const [model, { admin }] = [await startModel(), bed.gateway];
    const folder = await admin.newFolder();
    await deploy(admin, folder, { name: 'Concierge', description: 'Plans trips for guests', runtime: model.runtime });
    await admin.newAgent(folder, { name: 'Weather', agentCardJson: model.card });
    const page = await bed.open(`/folders/${folder}/playground`);
    await textOf(page).toContain('Weather');
    await expectSound(page, 'playground-list');
    await follow(page, 'Concierge');

    const stalled = model.stall();
    await say(page, 'Will it rain in Oslo?', 'Well');
    await textOf(lastTurn(page)).toContain('Working');
    (await stalled).finish(', it will. ', 'Take an umbrella.');
    await textOf(lastTurn(page)).toContain('Trace');

    await chooseVersion(page, '0.3');
    await say(page, 'And tomorrow?');
    await fillIn(page, { Stream: false });
    await say(page, 'Thank you');
    expect(await answersIn(page)).toEqual(['Well, it will. Take an umbrella.', 'And tomorrow?', 'Thank you']);
    expect(model.calls.at(-1).json.messages.filter(({ role }) => role === 'user')).toHaveLength(3);

    await page.getByRole('checkbox', { name: 'Raw frames' }).check();
    const frames = page.getByRole('log', { name: 'Frames' });
    await textOf(frames).toMatch(/SendStreamingMessage[^]*artifact-update[^]*message\/stream[^]*message\/send/);
    await frames.getByText('message/send').click();
    await textOf(frames).toContain('"text": "Thank you"');
    await expectSound(page, 'playground');

    await press(page, 'New conversation');
    await say(page, 'Who am I?');
    expect(model.calls.at(-1).json.messages.filter(({ role }) => role === 'user')).toHaveLength(1);
    await follow(page, 'Trace');
    await textOf(page.getByRole('list', { name: 'Requests' })).toMatch(/Concierge[^]*OK[^]*message\/send/);
  });

  test('a turn that is running is cancelled, by a member who has no role', async () => {
    const [model, { admin }] = [await startModel(), bed.gateway];
    const folder = await admin.newFolder();
    const { id } = await deploy(admin, folder, { runtime: model.runtime });
    const page = await bed.open(
      `/folders/${folder}/playground?deployment=${id}`,
      (await admin.newUser(folder, [])).token,
    );
    const stalled = model.stall();
    await say(page, 'Think hard', 'Well');
    await press(page, 'Cancel task');
    await (
      await stalled
    ).closed;
    await textOf(lastTurn(page)).toMatch(/Cancelled\s+A2A 1.0\s+[\d.]+ m?s$/);
    await say(page, 'Again', 'Waiting for you');
  });

  test.for(['0.3', '1.0'])('an agent on the official SDK for %s is continued and cancelled', async (version) => {
    const sdk = await startSdkAgent(version, 'key');
    onTestFinished(sdk.stop);
    const headers = [{ name: 'X-Api-Key', value: 'key' }];
    const { page, agent } = await openRemote({ agentCardJson: undefined, agentCardUrl: sdk.origin, headers });
    await say(page, 'One');
    await say(page, 'Two');
    expect(await page.getByRole('radio', { disabled: true }).count()).toBe(1);
    await textOf(lastTurn(page)).toMatch(new RegExp(`Waiting for you\\s+A2A ${version}`));
    await press(page, 'Cancel task');
    await textOf(lastTurn(page)).toContain('Cancelled');
    const tasks = async () =>
      (await bed.gateway.admin.get(`/traces?agentId=${agent.id}`)).body.items.map((each) => each.taskId);
    await eventually(tasks).toHaveLength(3);
    expect(new Set(await tasks()).size).toBe(1);
  });

  test('files go both ways, and markup in a name, a card or a reply stays text', async () => {
    const skills = [{ id: 's', name: 's', description: 's', tags: [], examples: [MARKUP] }];
    const { page, mock } = await openRemote({ name: MARKUP, description: MARKUP }, { skills });
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>';
    const parts = [
      { text: MARKUP },
      { data: { note: MARKUP } },
      { raw: PIXEL, filename: 'map.png', mediaType: 'image/png' },
      { raw: btoa(svg), filename: 'plan.svg', mediaType: 'image/svg+xml' },
      { url: 'javascript:alert(1)', filename: MARKUP },
    ];
    mock.onCall = (_, response) =>
      sendJson(response, resultOf({ message: { messageId: 'm', role: 'ROLE_AGENT', parts } }));
    await page.getByRole('button', { name: MARKUP }).waitFor();

    const buffer = Buffer.from([0, 255, 254, 10]);
    await page.locator('input[type=file]').setInputFiles({ name: 'données.bin', mimeType: 'application/zip', buffer });
    await textOf(page).toContain('4 B');
    await say(page, MARKUP);
    expect(mock.calls[0].json.params.message.parts).toEqual([
      { text: MARKUP },
      { raw: buffer.toString('base64'), filename: 'données.bin', mediaType: 'application/zip' },
    ]);
    expect((await answersIn(page))[0]).toContain(MARKUP);
    expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe(MARKUP);
    await expectNoMarkup(page);
    expect(await lastTurn(page).getByRole('link').allInnerTexts()).toEqual(['Trace']);
    const pictures = () =>
      page.locator('article img').evaluateAll((all) => all.map((each) => [each.alt, each.naturalWidth]));
    await eventually(pictures).toEqual([['map.png', 1]]);
    expect(await saved(page, 'Save plan.svg')).toEqual(['plan.svg', Buffer.from(svg)]);
    await expectSound(page, 'playground-files');
  });

  test('a task that is returned unfinished is polled, and its earlier answers are not shown again', async () => {
    const { page, mock } = await openRemote({}, { capabilities: {} });
    const [task, artifacts] = [newTask(), []];
    mock.onCall = ({ json }, response) => {
      const isPoll = json.method === 'GetTask';
      if (isPoll)
        artifacts.push({ artifactId: `a${artifacts.length}`, parts: [{ text: `Answer ${artifacts.length}` }] });
      const now = { ...task, artifacts, status: { state: `TASK_STATE_${isPoll ? 'INPUT_REQUIRED' : 'WORKING'}` } };
      sendJson(response, resultOf(isPoll ? now : { task: now }));
    };
    await say(page, 'One');
    await say(page, 'Two');
    expect(await answersIn(page)).toEqual(['Answer 0', 'Answer 1']);
    expect(mock.calls[2].json.params.message).toMatchObject({ taskId: task.id, contextId: task.contextId });
  });

  test('a long stream is shown whole, with its last frames, though the agent never closes it', async () => {
    const [{ page, mock }, { id: taskId, contextId }] = [await openRemote(), newTask()];
    const words = Array.from({ length: 3000 }, (_, n) => `é${n} `);
    const events = words.map((text, n) => ({
      artifactUpdate: { taskId, contextId, append: n > 0, artifact: { artifactId: 'a', parts: [{ text }] } },
    }));
    const end = { statusUpdate: { taskId, contextId, status: { state: 'TASK_STATE_COMPLETED' } } };
    const stream = [...events, end].map((each) => sseEvent(each)).join('');
    mock.onCall = (_, response) => response.writeHead(200, SSE).write(stream);
    await say(page, 'Count');
    expect(await answersIn(page)).toEqual([words.join('')]);
    await page.getByRole('checkbox', { name: 'Raw frames' }).check();
    await textOf(page.getByRole('log', { name: 'Frames' })).toMatch(
      /SendStreaming[^]*2,502 frames not kept[^]*completed/,
    );
  });

  test('a refusal, an error, a broken stream and a silent agent each say what happened', async () => {
    const { page, mock } = await openRemote({ guardrails: [{ name: 'mail', check: 'pii', action: 'block' }] });
    await say(page, 'I am ada@example.com', 'GUARDRAIL_BLOCKED');
    mock.onCall = (_, response) => response.writeHead(401).end();
    await say(page, 'Hello', 'See its credentials');
    mock.onCall = (_, response) =>
      sendJson(response, { jsonrpc: '2.0', id: 1, error: { code: -32603, message: MARKUP } });
    await say(page, 'Hello', `The agent answered with error -32603: ${MARKUP}`);
    const working = () => sseEvent({ task: { ...newTask(), status: { state: 'TASK_STATE_WORKING' } } });
    mock.onCall = (_, response) => response.writeHead(200, SSE).end(working());
    await say(page, 'Hello', 'The reply ended before it was complete');
    let open;
    mock.onCall = (_, response) => (open = response).writeHead(200, SSE).write(working());
    await say(page, 'Hello', 'Working');
    open.destroy();
    await textOf(lastTurn(page)).toMatch(/broke off[^]*No answer/);
    await expectNoMarkup(page);
    await expectSound(page, 'playground-errors');

    await press(page, 'New conversation');
    const held = new Promise((resolve) => (mock.onCall = (_, response) => resolve(response)));
    await say(page, 'Anyone?', 'Sent');
    const response = await held;
    await press(page, 'Stop waiting');
    await textOf(lastTurn(page)).toContain('You stopped waiting');
    await eventually(() => response.destroyed).toBe(true);
  });
});
