import { describe, test } from 'vitest';
import { complete, consoleBed, expectSound, hasBrowser, textOf } from '../../support/console.js';

describe.skipIf(!hasBrowser)('access in the console', () => {
  const bed = consoleBed();

  test('a folder is created, renamed and deleted', async () => {
    const page = await bed.open('/folders');
    await complete(page, 'New folder', { Name: 'Finance' }, 'Create');
    await complete(page, 'Rename Finance', { Name: 'Treasury' }, 'Rename');
    await textOf(page.getByRole('table')).toContain('Treasury');
    await expectSound(page, 'folders');
    await complete(page, 'Delete Treasury', {}, 'Delete');
    await textOf(page.getByRole('table')).not.toContain('Treasury');
  });
});
