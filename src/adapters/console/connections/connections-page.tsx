import { send } from '../api/client.js';
import { useAction, usePaged } from '../api/hooks.js';
import { useAccess, useFolder } from '../shell/access.js';
import { Badge, Status, type Tone } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { Adder, Dialog, Opener, useDialog } from '../ui/dialog.js';
import { ErrorNotice } from '../ui/notice.js';
import { Page } from '../ui/page.js';
import { Remover } from '../ui/remover.js';
import { SearchBox, useSearch } from '../ui/search.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { toast } from '../ui/toast.js';
import { AuthorizeButton, mayChange, type Connection } from './authorize.js';
import { ConnectionDialog, KINDS } from './connection-dialog.js';

const STATES: Record<Connection['state'], readonly [string, Tone]> = {
  Ready: ['Ready', 'good'],
  RequiresAuthorization: ['Requires authorization', 'warning'],
  Failing: ['Failing', 'bad'],
  Disabled: ['Disabled', 'neutral'],
};

function State({ state, problem, warnings }: Connection) {
  const [words, tone] = STATES[state];
  return (
    <>
      <Status tone={tone}>{words}</Status>
      {(state === 'Failing' ? [problem] : warnings).map((note) => (
        <small key={note}>{note}</small>
      ))}
    </>
  );
}

function Actions({ connection }: { connection: Connection }) {
  const show = useDialog();
  const { name, state, revision } = connection;
  const params = { folderKey: useFolder().key, connectionId: connection.id };
  const test = useAction(
    () => send('testConnection', { params }),
    () => toast(`${name} gives a token`),
  );
  const onError = (error: Error) =>
    show(
      <Dialog title={`${name} gives no token`}>
        <ErrorNotice error={error} />
      </Dialog>,
    );
  return (
    <>
      <AuthorizeButton connection={connection} />
      {(state === 'Ready' || state === 'Failing') && (
        <Button variant="quiet" isBusy={test.isPending} onClick={() => test.mutate(undefined, { onError })}>
          Test
        </Button>
      )}
      <Opener icon="edit" label={`Edit ${name}`} dialog={<ConnectionDialog connection={connection} />} />
      <Remover
        name={name}
        verb="Remove"
        done="Connection removed"
        submit={() => send('removeConnection', { params, ifMatch: revision })}
      >
        Its secrets and tokens are erased, and calls that use it fail. The provider is not told.
      </Remover>
    </>
  );
}

export function ConnectionsPage() {
  const access = useAccess();
  const search = useSearch();
  const connections = usePaged('listConnections', {
    params: { folderKey: useFolder().key },
    query: { search: search.value },
  });
  return (
    <Page
      title="Connections"
      description="A connection gets a fresh OAuth token for each call to an agent. You see the shared ones, and your own."
      actions={access.may('createConnection') && <Adder dialog={<ConnectionDialog />}>New connection</Adder>}
    >
      <SearchBox label="Search connections" {...search} />
      <PagedTable
        label="Connections"
        paged={connections}
        search={search.value}
        keyOf={({ id }) => id}
        columns={[
          { header: 'Name', cell: ({ name, kind }) => <Named name={name} detail={KINDS[kind]} /> },
          {
            header: 'Whose',
            cell: ({ personal }) => (personal ? <Badge tone="info">Yours</Badge> : <Badge>Shared</Badge>),
          },
          { header: 'State', cell: (connection) => <State {...connection} /> },
        ]}
        actions={(connection) => mayChange(access, connection) && <Actions connection={connection} />}
        empty={
          <Empty icon="connection" title="No connections yet">
            An agent that takes OAuth tokens needs one. For a fixed key, a header or an asset is enough.
          </Empty>
        }
      />
    </Page>
  );
}
