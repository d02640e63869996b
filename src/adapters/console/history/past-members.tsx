import { useApi, usePaged } from '../api/hooks.js';
import { useFilters } from '../shell/location.js';
import { Badges } from '../ui/badge.js';
import { Panel } from '../ui/panel.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { Comparison } from './comparison.js';
import type { Where } from './history-pages.js';
import { TimeForm } from './time-form.js';

const ROLES = { header: 'Roles', cell: ({ roles }: { roles: readonly string[] }) => <Badges of={roles} /> };

function MembersAt({ folderKey, at }: Where & { at: string }) {
  const [params, query] = [{ folderKey: folderKey ?? '' }, { at }];
  const members = usePaged(folderKey ? 'listFolderMembers' : 'listTenantMembers', { params, query });
  const groups = usePaged(folderKey ? 'listFolderGroupMappings' : 'listTenantGroupMappings', { params, query });
  const since = useApi(folderKey ? 'compareFolderMembers' : 'compareTenantMembers', { params, query: { from: at } });
  return (
    <>
      <div className="grid">
        <Panel title="Members then">
          <PagedTable
            label="Members"
            paged={members}
            keyOf={({ identityId }) => identityId}
            columns={[{ header: 'Name', cell: ({ name }) => <Named name={name} /> }, ROLES]}
            empty={<p className="muted">There were none.</p>}
          />
        </Panel>
        <Panel title="Groups then">
          <PagedTable
            label="Groups"
            paged={groups}
            keyOf={({ id }) => id}
            columns={[{ header: 'Group', cell: ({ group, issuer }) => <Named name={group} detail={issuer} /> }, ROLES]}
            empty={<p className="muted">There were none.</p>}
          />
        </Panel>
      </div>
      <Panel title="Changed since">
        <Comparison query={since} />
      </Panel>
    </>
  );
}

export function PastMembers({ folderKey }: Where) {
  const [{ at }] = useFilters();
  return (
    <>
      <TimeForm />
      {at ? (
        <MembersAt folderKey={folderKey} at={at} />
      ) : (
        <Empty icon="people" title="Choose a time">
          You will see who held which roles then, and what has changed since.
        </Empty>
      )}
    </>
  );
}
