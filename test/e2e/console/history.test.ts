import { describe, expect, test } from 'vitest';
import { eventually } from '../../support/call-bed.js';
import { complete, consoleBed, expectSound, fillIn, follow, hasBrowser, press, textOf } from '../../support/console.js';
import { signIn } from '../../support/browser.js';
import { gatehouse } from '../../support/gateway.js';
import { deploy } from '../../support/inbound.js';
import { cardFor } from '../../support/mock-agent.js';
import { expectNoMarkup, MARKUP } from './markup.js';

const CARD = cardFor('https://weather.example.com/rpc');
const key = (value) => [{ name: 'X-Key', value }];

const titlesIn = (page) => eventually(() => page.locator('.timeline li > .row > strong').allInnerTexts());
const region = (page, name) => page.getByRole('region', { name, exact: true });

/** A whole second that lies after all changes so far, and before any later one. */
async function momentInBetween() {
  const moment = Math.ceil((Date.now() + 1) / 1000) * 1000;
  await eventually(() => Date.now()).toBeGreaterThan(moment);
  return moment;
}

/** As it is typed nine hours east of UTC. */
const inTokyo = (moment) => new Date(moment + 9 * 3_600_000).toISOString().slice(0, 19).replace(/:00$/, '');

describe.skipIf(!hasBrowser)('history in the console', () => {
  const bed = consoleBed();

  async function scene() {
    const { admin } = bed.gateway;
    const folder = await admin.newFolder();
    const fields = {
      slug: 'weather',
      name: 'Weather',
      description: 'Rain',
      agentCardJson: CARD,
      headers: key('hush-1'),
    };
    return { admin, folder, agent: await admin.newAgent(folder, fields), history: `/folders/${folder}/history` };
  }

  test('the timeline shows who changed what, without secrets, and is filtered', async () => {
    const { admin, folder, agent, history } = await scene();
    const editor = await admin.newUser(folder, ['Automation Developer']);
    await editor.patch(agent.path, { description: MARKUP });
    await admin.patch(agent.path, { headers: key('hush-2') });
    const echo = await deploy(admin, folder, { name: MARKUP });
    await admin.patch(echo.path, { version: '2.0.0' });

    const page = await bed.open(history);
    await titlesIn(page).toEqual([
      ...['Version released', 'Agent deployed', 'Headers changed', 'Description changed'],
      ...['Roles assigned', 'Agent registered', 'Folder created'],
    ]);
    const described = page.getByRole('listitem').filter({ hasText: 'Description changed' });
    await textOf(described).toContain(editor.name);
    expect(await described.locator('del, ins').allInnerTexts()).toEqual(['"Rain"', JSON.stringify(MARKUP)]);
    await textOf(page).toContain('secret changed');
    await expectSound(page, 'history');
    await press(page.getByRole('listitem').filter({ hasText: 'Agent registered' }), 'Show all');
    await textOf(page).toContain('weather.example.com');
    expect(await page.content()).not.toContain('hush');
    await expectNoMarkup(page);

    await complete(page, 'Filters', { By: { choose: editor.name } }, 'Apply');
    await titlesIn(page).toEqual(['Description changed']);
    await press(page, 'Remove the filter By');
    await complete(page, 'Filters', { Change: 'agent deployed' }, 'Apply');
    await titlesIn(page).toEqual(['Agent deployed']);
    await follow(page, MARKUP);
    await textOf(region(page, 'Revision 1')).toMatch(/Version\s+1.0.0/);
    await textOf(region(page, 'Changed since')).toContain('"2.0.0"');
    await expectNoMarkup(page);

    await follow(page, 'Audit');
    await textOf(page).toContain('Token issued');
    await expectSound(page, 'audit');
  });

  test("an agent and the folder's members are shown as they were at a time in the reader's zone", async () => {
    const { admin, folder, agent, history } = await scene();
    const [ada, auditor] = [await admin.newUser(folder), await admin.newUser(folder, ['Auditor'])];
    const then = await momentInBetween();
    await admin.patch(agent.path, { description: 'Sun' });
    await admin.delete(`/folders/${folder}/members/${ada.id}`);

    const page = await bed.newPage({ timezoneId: 'Asia/Tokyo' });
    await signIn(page, bed.gateway.url, auditor.token, `${history}/agents/weather`);
    await textOf(region(page, 'Revision 2')).toContain('Sun');
    const show = async (moment) => {
      await fillIn(page, { 'As it was at': inTokyo(moment) });
      await press(page, 'Show');
    };
    await show(then);
    await textOf(region(page, 'Revision 1')).toContain('Rain');
    await textOf(region(page, 'Who could call it')).toContain(ada.name);
    expect(await page.getByRole('button', { name: 'Roll back' }).count()).toBe(0);
    await show(then - 3_600_000);
    await textOf(page).toContain('It did not exist at that time');

    await page.goto(`${bed.gateway.url}/#${history}/members`);
    await textOf(page).toContain('Choose a time');
    await show(then);
    await textOf(region(page, 'Members then')).toContain(ada.name);
    await textOf(region(page, 'Changed since')).toContain(ada.name);
    await expectSound(page, 'history-members');
  });

  test('a rollback shows its effect, asks before it moves a secret, and overwrites no newer change', async () => {
    const { admin, agent, history } = await scene();
    const moved = {
      agentCardJson: cardFor('https://other.example.com/rpc'),
      headers: key('hush-2'),
      confirmOrigin: true,
    };
    await admin.patch(agent.path, { description: 'Sun', ...moved });
    const page = await bed.open(`${history}/agents/weather`);
    await press(page, 'Revision 1');
    await textOf(region(page, 'Changed since')).toContain('other.example.com');
    await expectSound(page, 'history-agent');

    const dialog = page.getByRole('dialog');
    await press(page, 'Roll back');
    await textOf(dialog).toMatch(/"Sun"\s*→\s*"Rain"/);
    await textOf(dialog).not.toContain('secret changed');
    await admin.patch(agent.path, { isActive: false });
    await press(dialog, 'Roll back');
    await textOf(dialog).toContain('Someone changed this');
    await press(dialog, 'Cancel');

    await textOf(page).toContain('Agent switched off');
    await press(page, 'Roll back');
    await press(dialog, 'Roll back');
    await textOf(dialog).toContain('Continue only if you trust');
    await expectSound(page, 'history-rollback');
    expect((await admin.get(agent.path)).body.description).toBe('Sun');
    await press(dialog, 'Trust and continue');
    await textOf(dialog).toMatch(/Rolled back to revision 1[^]*X-Key/);
    await press(dialog, 'Close');
    await textOf(page.getByRole('listitem').first()).toContain('Agent rolled back');
    expect((await admin.get(agent.path)).body).toMatchObject({ description: 'Rain', isActive: true });
  });

  test("an editor who is no auditor sees an agent's history, and not the folder's", async () => {
    const { admin, folder, history } = await scene();
    const page = await bed.open(history, (await admin.newUser(folder, ['Automation Developer'])).token);
    await textOf(page).toContain('takes the permission Audit.View');
    await page.goto(`${bed.gateway.url}/#${history}/agents/weather`);
    await textOf(region(page, 'Revision 1')).toContain('Rain');
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  test('the history is exported and verified, also against a kept checkpoint, and tampering is reported', async () => {
    const page = await bed.open(`${(await scene()).history}/proof`);
    const saved = async (button) => (await Promise.all([page.waitForEvent('download'), press(page, button)]))[0].path();
    const [file, publicKey] = [await saved('JSON Lines'), await saved('Public key')];
    const { stdout } = await gatehouse(['audit', 'verify', '--file', file, '--public-key', publicKey]);
    expect(stdout).toContain('The export is whole: 2 events');

    const verify = async (text) => {
      await fillIn(page, { 'Checkpoints that you kept': text });
      await press(page, 'Verify the history');
    };
    await verify('');
    await textOf(page).toMatch(/The history is whole.*Only a checkpoint that you kept/);
    const kept = await page.getByRole('group', { name: 'the checkpoint' }).innerText();
    await verify('my notes');
    await textOf(page.getByRole('alert')).toContain('This text holds no checkpoint');
    await verify(`From Monday's mail:\r\n${kept.replaceAll(' ', '\r\n    ')}\r\nRegards`);
    await textOf(page).toContain('It agrees with your checkpoints');
    await expectSound(page, 'history-proof');

    await bed.gateway.store.sql('UPDATE events SET text = replace(text, $1, $2)', 'Rain', 'Snow');
    await verify('');
    await page.getByRole('alert').waitFor();
    await textOf(page).not.toContain('The history is whole');
  });
});
