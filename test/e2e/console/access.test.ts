import { describe, expect, test } from 'vitest';
import { exchangeSecret } from '../../support/api.js';
import {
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

// No token of this issuer is ever shown, so it is never dialled.
const flags = { 'oidc-issuer': 'https://issuer.invalid', 'oidc-audience': 'gatehouse' };

describe.skipIf(!hasBrowser)('access in the console', () => {
  const scene = consoleScene({ flags });
  const statusOf = async (token, path = '/me') => (await scene.gateway.as(token).get(path)).status;

  test('a folder is created, renamed, entered and deleted', async () => {
    const page = await scene.open('/folders');
    await complete(page, 'New folder', { Name: 'Finance' }, 'Create');
    await complete(page, 'Rename Finance', { Name: 'Treasury' }, 'Rename');
    await expectSound(page, 'folders');
    await page.getByLabel('Folder', { exact: true }).and(page.locator('select')).selectOption({ label: 'Treasury' });
    await textOf(page.getByRole('main')).toContain('in Treasury');
    await goTo(page, 'Folders');
    await complete(page, 'Delete Treasury', {}, 'Delete');
    await textOf(page).not.toContain('Treasury');
  });

  test('a user is created, given a token and a custom role, and loses each again', async () => {
    const page = await scene.visit('members');
    await goTo(page, 'Users');
    await complete(page, 'New user', { Name: 'Ada' }, 'Create');
    await expectSound(page, 'users');
    await follow(rowOf(page, 'Ada'), 'Tokens');
    await complete(page, 'New token', { Name: 'Laptop', Lasts: { choose: '7 days' } }, 'Create');
    const token = await takeSecret(page, 'the token');
    await expectSound(page, 'tokens');
    expect(await page.content()).not.toContain(token);

    await goTo(page, 'Roles');
    await press(page, 'New role');
    await expectSound(page, 'role-dialog');
    await submit(page, { Name: 'Reader / writer', 'Assets.View': true }, 'Create');
    await expectSound(page, 'roles');
    await goTo(page, 'Members');
    await press(page, 'Add a member');
    await expectSound(page, 'member-dialog');
    await submit(page, { 'User or application': { choose: 'Ada' }, 'Reader / writer': true }, 'Add');
    const may = async () =>
      Promise.all(['assets', 'agents'].map((list) => statusOf(token, `/folders/${scene.folder}/${list}`)));
    expect(await may()).toEqual([200, 403]);
    await complete(page, 'Add a group', { Group: 'staff', Auditor: true }, 'Add');
    await expectSound(page, 'members');

    await goTo(page, 'Roles');
    await complete(page, 'Edit Reader / writer', { 'Assets.View': false, 'MCPServers.View': true }, 'Save');
    expect(await may()).toEqual([403, 200]);
    await goTo(page, 'Members');
    await complete(page, 'Edit Ada', { 'Reader / writer': false, 'Automation User': true }, 'Save');
    expect(await may()).toEqual([200, 200]);
    await complete(page, 'Remove Ada', {}, 'Remove');
    expect(await may()).toEqual([403, 403]);
    await goTo(page, 'Roles');
    await complete(page, 'Delete Reader / writer', {}, 'Delete');

    await goTo(page, 'Users');
    await complete(rowOf(page, 'Ada'), 'Disable…', {}, 'Disable');
    expect(await statusOf(token)).toBe(401);
    await complete(rowOf(page, 'Ada'), 'Enable…', {}, 'Enable');
    expect(await statusOf(token)).toBe(200);
    await follow(rowOf(page, 'Ada'), 'Tokens');
    await complete(page, 'Revoke Laptop', {}, 'Revoke');
    expect(await statusOf(token)).toBe(401);
  });

  test('a group is mapped for the tenant, and adding it again does not replace its roles', async () => {
    const page = await scene.open('/members');
    await complete(page, 'Add a group', { Group: 'audit', Auditor: true }, 'Add');
    await press(page, 'Add a group');
    await fillIn(dialogOf(page), { Group: 'audit' });
    await press(dialogOf(page), 'Add');
    await textOf(dialogOf(page)).toContain('That group is here already');
    await press(page, 'Cancel');
    expect((await scene.admin.get('/group-mappings')).body.items).toMatchObject([
      { group: 'audit', roles: ['Auditor'] },
    ]);
    await complete(panelOf(page, 'Groups'), 'Remove audit', {}, 'Remove');

    await press(page, 'Remove admin');
    await press(dialogOf(page), 'Remove');
    await textOf(dialogOf(page)).toContain('LAST_ADMINISTRATOR');
  });

  test('an application is created, and its secret rotated', async () => {
    const page = await scene.open('/applications');
    await complete(page, 'New application', { Name: 'Billing' }, 'Create');
    await expectSound(page, 'client-secret');
    const first = await takeSecret(page, 'the secret');
    await expectSound(page, 'applications');
    await follow(rowOf(page, 'Billing'), 'Secrets');
    await complete(page, 'New client secret', { Name: 'Next year' }, 'Create');
    const second = await takeSecret(page, 'the secret');
    await complete(page, 'Revoke first secret', {}, 'Revoke');
    const [{ clientId }] = (await scene.admin.get('/applications')).body.items;
    const exchange = async (clientSecret) =>
      (await exchangeSecret(scene.gateway.url, { clientId, clientSecret })).status;
    expect([await exchange(first), await exchange(second)]).toEqual([401, 200]);
  });

  test.each([
    ['Automation User', ['Remote agents', 'Deployed agents', 'Connections', 'Assets', 'Folders', 'Your tokens'], []],
    [
      'Auditor',
      ['Remote agents', 'Deployed agents', 'Connections', 'Assets', 'Members', 'Folders', 'Roles', 'Your tokens'],
      [],
    ],
    [
      'Automation Developer',
      ['Remote agents', 'Deployed agents', 'Get started', 'Connections', 'Assets', 'Folders', 'Relays', 'Your tokens'],
      ['Refresh card', 'Test connection', 'Edit', 'Remove…', 'Edit'],
    ],
  ])('an %s is offered only what the gateway would allow', async (role, sections, buttons) => {
    const agent = await scene.newAgent();
    const page = await scene.visit(`agents/${agent.slug}/settings`, await scene.newUser(role));
    const refused = [];
    page.on('response', (response) => response.status() >= 400 && refused.push(response.url()));
    await panelOf(page, 'Calls').waitFor();
    expect((await page.getByRole('main').getByRole('button').allInnerTexts()).filter(Boolean)).toEqual(buttons);
    await follow(page, 'Credentials');
    await textOf(panelOf(page, 'Your calls')).toContain('Requires authentication');
    expect((await page.content()).includes(scene.upstream.host)).toBe(role !== 'Automation User');

    const offered = await page.getByRole('navigation', { name: 'Main' }).getByRole('link').allInnerTexts();
    expect(offered.filter((name) => !['Playground', 'Traces', 'History'].includes(name))).toEqual(sections);
    for (const name of offered) {
      await goTo(page, name);
      await page.getByRole('heading', { name, level: 1 }).waitFor();
      await page.locator('.loading').first().waitFor({ state: 'detached' });
    }
    expect(refused).toEqual([]);
    await page.goto(`${scene.gateway.url}/#/users`);
    await textOf(page).toContain('Your roles do not include this');
  });

  test('someone who is in no folder is told what to ask for', async () => {
    const { token, name } = await scene.admin.newUser();
    const page = await scene.open('/', token);
    await textOf(page).toContain(`Ask an administrator to add you (${name})`);
    await page.goto(`${scene.gateway.url}/#/folders/${scene.folder}/agents`);
    await textOf(page).toContain('The folder does not exist, or you are not a member of it.');
    await expectSound(page, 'dead-end');
  });
});
