import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useAll } from '../api/hooks.js';
import { useAccess, useFolder } from '../shell/access.js';
import { Badges } from '../ui/badge.js';
import { Adder, Opener } from '../ui/dialog.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Remover } from '../ui/remover.js';
import { SearchBox, useSearch } from '../ui/search.js';
import { Empty, Loaded } from '../ui/states.js';
import { Named, Table } from '../ui/table.js';
import { NewGroupDialog, NewMemberDialog, RolesDialog } from './member-dialogs.js';
import { folderScope, tenantScope, type Scope } from './scope.js';

const MOST_ROWS = 200;

/** A member or a group. */
interface Holder {
  readonly name: string;
  readonly detail?: string;
  readonly roles: readonly string[];
  readonly save: (roles: readonly string[]) => Promise<unknown>;
  readonly remove: () => Promise<unknown>;
}

const Holders = ({
  scope,
  rows,
  ...table
}: {
  scope: Scope;
  label: string;
  rows: readonly Holder[];
  empty: ReactNode;
}) => (
  <>
    <Table
      {...table}
      rows={rows.slice(0, MOST_ROWS)}
      keyOf={(_, index) => index}
      columns={[
        { header: 'Name', cell: ({ name, detail }) => <Named name={name} detail={detail} /> },
        { header: 'Roles', cell: ({ roles }) => <Badges of={roles} none="No role" /> },
      ]}
      actions={({ name, roles, save, remove }) => (
        <>
          {scope.may.edit && (
            <Opener
              icon="edit"
              label={`Edit ${name}`}
              dialog={<RolesDialog scope={scope} name={name} held={roles} save={save} />}
            />
          )}
          {scope.may.remove && (
            <Remover name={name} verb="Remove" done="Removed" submit={remove}>
              What these roles allowed is refused from the next request on, and open calls that relied on them end.
            </Remover>
          )}
        </>
      )}
    />
    {rows.length > MOST_ROWS && <p className="muted">Search to find the other {rows.length - MOST_ROWS}.</p>}
  </>
);

const isMatch = (search: string) => (holder: Holder) => holder.name.toLowerCase().includes(search.trim().toLowerCase());

function Groups({ scope, search }: { scope: Scope; search: string }) {
  const groups = useQuery({ queryKey: ['groups', scope.folderKey], queryFn: scope.groups });
  const issuers = useAll('listIssuers', {}).data?.map(({ issuer }) => issuer) ?? [];
  if (issuers.length === 0 && !groups.data?.length) return null;
  const add = (
    <Opener icon="plus" dialog={<NewGroupDialog scope={scope} issuers={issuers} />}>
      Add a group
    </Opener>
  );
  const holders = groups.data?.map(({ id, group, issuer, roles }): Holder => ({
    name: group,
    detail: issuer,
    roles,
    save: (next) => scope.setGroup({ group, issuer, roles: next }),
    remove: () => scope.removeGroup(id),
  }));
  return (
    <Panel
      title="Groups"
      description="Whoever signs in as one of a group holds its roles."
      actions={scope.may.add && issuers.length > 0 && add}
    >
      <Loaded query={groups}>
        {() => (
          <Holders
            label="Groups"
            scope={scope}
            rows={holders?.filter(isMatch(search)) ?? []}
            empty={<p className="muted">None.</p>}
          />
        )}
      </Loaded>
    </Panel>
  );
}

function MembersPage({ scope, title, description }: { scope: Scope; title: string; description: string }) {
  const search = useSearch();
  const members = useQuery({ queryKey: ['members', scope.folderKey], queryFn: scope.members });
  const holders = members.data?.map(({ identityId, name, roles }): Holder => ({
    name,
    roles,
    save: (next) => scope.setMember(identityId, next),
    remove: () => scope.removeMember(identityId),
  }));
  const add = members.data && (
    <Adder dialog={<NewMemberDialog scope={scope} members={members.data} />}>Add a member</Adder>
  );
  const empty = <Empty icon="people" title={search.value ? `No member matches “${search.value}”` : 'No members yet'} />;
  return (
    <Page title={title} description={description} actions={scope.may.add && add}>
      <SearchBox label="Search members" {...search} />
      <Loaded query={members}>
        {() => (
          <Holders label="Members" scope={scope} rows={holders?.filter(isMatch(search.value)) ?? []} empty={empty} />
        )}
      </Loaded>
      <Groups scope={scope} search={search.value} />
    </Page>
  );
}

export function FolderMembersPage() {
  const { key, name } = useFolder();
  const description = `Who may enter ${name}, beside those who hold a role for the whole tenant.`;
  return <MembersPage scope={folderScope(useAccess(), key)} title="Members" description={description} />;
}

export const TenantMembersPage = () => (
  <MembersPage
    scope={tenantScope(useAccess())}
    title="Tenant members"
    description="These roles apply in every folder, and open them all."
  />
);
