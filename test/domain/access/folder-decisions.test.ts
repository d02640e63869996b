import { test } from 'vitest';
import { createFolder, deleteFolder, renameFolder } from '../../../src/domain/access/folder-decisions.js';
import { folder, given, tenant } from './history.js';

const renamed = { type: 'FolderRenamed', subject: 'sales', name: 'Sales' };
const deleted = { type: 'FolderDeleted', subject: 'sales' };

test('no two folders have one name', () => {
  given(tenant).when(createFolder('key', 'Sales')).thenFails('NameTaken', { what: 'folder' });
  given(tenant).when(renameFolder('legal', 'Sales')).thenFails('NameTaken', { what: 'folder' });
});

test('a folder can change the case of its own name, and the same name changes nothing', () => {
  given(tenant).when(renameFolder('sales', 'Sales')).thenRecords(renamed);
  given(tenant, renamed).when(renameFolder('sales', 'Sales')).thenRecordsNothing();
});

test.each([deleted, { ...renamed, name: 'Trade' }])('a name is free again after $type', (event) => {
  given(tenant, event)
    .when(createFolder('key', 'sales'))
    .thenRecords({ ...folder('sales'), subject: 'key' });
});

test('a folder is deleted once', () => {
  given(tenant).when(deleteFolder('sales')).thenRecords(deleted);
  given(tenant, deleted).when(deleteFolder('sales')).thenFails('NoFolderAccess');
});
