import { send } from '../api/client.js';
import { useAll, usePaged } from '../api/hooks.js';
import { useAccess } from '../shell/access.js';
import { Badges, Status } from '../ui/badge.js';
import { Adder, Opener } from '../ui/dialog.js';
import { Page } from '../ui/page.js';
import { Remover } from '../ui/remover.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { TimeOr } from '../ui/time.js';
import { RelayDialog, RotateDialog, type Relay } from './relay-dialogs.js';

function Actions({ relay }: { relay: Relay }) {
  const { id: relayId, name, revision: ifMatch } = relay;
  return (
    <>
      <Opener icon="edit" label={`Edit ${name}`} dialog={<RelayDialog relay={relay} />} />
      {useAccess().holdsInTenant('Secrets.Send') && (
        <Opener icon="refresh" label={`Replace the token of ${name}`} dialog={<RotateDialog relay={relay} />} />
      )}
      <Remover
        name={name}
        verb="Revoke"
        done="Relay revoked"
        submit={() => send('revokeRelay', { params: { relayId }, ifMatch })}
      >
        This is for good. Its agents fail until they are given another route.
      </Remover>
    </>
  );
}

const stateOf = ({ isOnline, clients }: Relay) =>
  isOnline ? (
    <Status tone="good">Online{clients > 1 && `, ${clients} clients`}</Status>
  ) : (
    <Status tone="warning">Offline</Status>
  );

export function RelaysPage() {
  const { may } = useAccess();
  const relays = usePaged('listRelays', {}, { refetchInterval: 3000 });
  const folders = useAll('listFolders', {}).data ?? [];
  const namesOf = ({ folderKeys }: Relay) =>
    folders.filter(({ key }) => folderKeys.includes(key)).map(({ name }) => name);
  return (
    <Page
      title="Relays"
      description="A relay's client dials out from a closed network, and carries calls to the agents inside it."
      actions={may('createRelay') && <Adder dialog={<RelayDialog />}>New relay</Adder>}
    >
      <PagedTable
        label="Relays"
        paged={relays}
        keyOf={({ id }) => id}
        columns={[
          { header: 'Name', cell: ({ name }) => <Named name={name} /> },
          { header: 'State', cell: stateOf },
          { header: 'Folders', cell: (relay) => <Badges of={namesOf(relay)} /> },
          { header: 'Last contact', cell: ({ lastContactAt }) => <TimeOr at={lastContactAt} none="None yet" /> },
        ]}
        actions={may('editRelay') ? (relay) => <Actions relay={relay} /> : undefined}
        empty={
          <Empty icon="relay" title="No relays yet">
            You need one only for agents that the gateway cannot dial.
          </Empty>
        }
      />
    </Page>
  );
}
