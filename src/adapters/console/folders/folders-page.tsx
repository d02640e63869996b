import { send, type ItemOf } from '../api/client.js';
import { usePaged } from '../api/hooks.js';
import { useAccess } from '../shell/access.js';
import { folderPath } from '../shell/location.js';
import { Copyable } from '../ui/code.js';
import { Adder, Opener } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { FormDialog, useForm } from '../ui/form.js';
import { Page } from '../ui/page.js';
import { Remover } from '../ui/remover.js';
import { SearchBox, useSearch } from '../ui/search.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';

type Folder = ItemOf<'listFolders'>;

function FolderDialog({ folder }: { folder?: Folder }) {
  const { values: body, bind } = useForm({ name: String(folder?.name ?? '') });
  return (
    <FormDialog
      title={folder ? `Rename ${folder.name}` : 'New folder'}
      verb={folder ? 'Rename' : 'Create'}
      done={folder ? 'Folder renamed' : 'Folder created'}
      submit={() =>
        folder ? send('renameFolder', { params: { folderKey: folder.key }, body }) : send('createFolder', { body })
      }
    >
      <TextField label="Name" required {...bind('name')} />
    </FormDialog>
  );
}

const actionsFor = (folder: Folder) => (
  <>
    <Opener icon="edit" label={`Rename ${folder.name}`} dialog={<FolderDialog folder={folder} />} />
    <Remover
      name={folder.name}
      verb="Delete"
      done="Folder deleted"
      submit={() => send('deleteFolder', { params: { folderKey: folder.key } })}
    >
      Its assets and connections are erased with it, and calls that use them fail. Its agents must be removed first.
    </Remover>
  </>
);

export function FoldersPage() {
  const { may, me } = useAccess();
  const search = useSearch();
  const folders = usePaged('listFolders', { query: { search: search.value } });
  return (
    <Page
      title="Folders"
      description="A folder holds agents and their credentials, and has members of its own."
      actions={may('createFolder') && <Adder dialog={<FolderDialog />}>New folder</Adder>}
    >
      <SearchBox label="Search folders" {...search} />
      <PagedTable
        label="Folders"
        paged={folders}
        search={search.value}
        keyOf={({ key }) => key}
        columns={[
          { header: 'Name', cell: ({ key, name }) => <Named name={name} to={folderPath(key)} /> },
          { header: 'Key', cell: ({ key, name }) => <Copyable text={key} what={`the key of ${name}`} /> },
        ]}
        actions={may('renameFolder') ? actionsFor : undefined}
        empty={
          <Empty icon="folder" title="You are not in any folder yet">
            {may('createFolder')
              ? 'Create one to hold agents.'
              : `Ask an administrator to add you (${me.name}) to one.`}
          </Empty>
        }
      />
    </Page>
  );
}
