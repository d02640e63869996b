import type { CommandGroup, Invocation } from '../command-group.js';
import { findFolder } from '../find.js';

export function addFolderCommands(root: CommandGroup): void {
  const folders = root.group('folder', 'Manage the folders that hold agents');

  folders.command('add <name>', 'Create a folder', async ({ api, print }, name) => {
    const folder = await api.send('createFolder', { body: { name } });
    print.line(folder, `Created the folder ${folder.name}, with the key ${folder.key}.`);
  });

  folders
    .command(
      'list',
      'List the folders you can enter',
      async ({ api, flags, print }: Invocation<{ search?: string }>) => {
        const found = await api.list('listFolders', { query: { search: flags.search } });
        print.table(found, { NAME: ({ name }) => name, KEY: ({ key }) => key });
      },
    )
    .option('--search <text>', 'Only those with this in their name');

  folders.command('show [folder]', 'Show a folder, and your permissions in it', async ({ api, print }, name?) => {
    const folder = await api.send('getFolder', { params: await findFolder(api, name) });
    print.fields(folder, { Name: folder.name, Key: folder.key, Permissions: folder.permissions });
  });

  folders.command('rename <folder> <name>', 'Rename a folder; its URLs stay', async ({ api, print }, old, name) => {
    const folder = await api.send('renameFolder', { params: await findFolder(api, old), body: { name } });
    print.line(folder, `Renamed the folder to ${folder.name}.`);
  });

  folders.command('remove <folder>', 'Delete a folder that holds no agents', async ({ api, print }, name) => {
    const params = await findFolder(api, name);
    await api.send('deleteFolder', { params });
    print.line(params, `Removed the folder ${name}.`);
  });
}
