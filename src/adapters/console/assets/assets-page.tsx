import { send } from '../api/client.js';
import { useApi, usePaged } from '../api/hooks.js';
import { useAccess, useFolder } from '../shell/access.js';
import { Badge, Badges } from '../ui/badge.js';
import { Copyable } from '../ui/code.js';
import { Adder, Opener } from '../ui/dialog.js';
import { Page } from '../ui/page.js';
import { Facts } from '../ui/panel.js';
import { Remover } from '../ui/remover.js';
import { SearchBox, useSearch } from '../ui/search.js';
import { Empty, Loaded } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { Time } from '../ui/time.js';
import { AssetDialog, TYPES, type Asset } from './asset-dialog.js';

const MOST_USERS = 30;

function UsedBy({ params }: { params: { folderKey: string; asset: string } }) {
  return (
    <Loaded query={useApi('getAsset', { params })}>
      {({ usedBy }) => {
        const more = usedBy.length > MOST_USERS ? [`and ${usedBy.length - MOST_USERS} more`] : [];
        const slugs = usedBy.slice(0, MOST_USERS).map(({ slug }) => slug);
        return <Facts of={{ 'Used by': <Badges of={[...slugs, ...more]} none="No agent" /> }} />;
      }}
    </Loaded>
  );
}

function Actions({ asset }: { asset: Asset }) {
  const { may } = useAccess();
  const params = { folderKey: useFolder().key, asset: asset.id };
  return (
    <>
      {may('editAsset') && <Opener icon="edit" label={`Edit ${asset.name}`} dialog={<AssetDialog asset={asset} />} />}
      {may('removeAsset') && (
        <Remover
          name={asset.name}
          verb="Remove"
          done="Asset removed"
          submit={() => send('removeAsset', { params, ifMatch: asset.revision })}
        >
          <p>Its values are erased, and calls to the agents that use it fail.</p>
          <UsedBy params={params} />
        </Remover>
      )}
    </>
  );
}

export function AssetsPage() {
  const { may } = useAccess();
  const search = useSearch();
  const assets = usePaged('listAssets', { params: { folderKey: useFolder().key }, query: { search: search.value } });
  return (
    <Page
      title="Assets"
      description="Sealed values that agents' headers refer to. No value can be read back."
      actions={may('createAsset') && <Adder dialog={<AssetDialog />}>New asset</Adder>}
    >
      <SearchBox label="Search assets" {...search} />
      <PagedTable
        label="Assets"
        paged={assets}
        search={search.value}
        keyOf={({ id }) => id}
        columns={[
          { header: 'Name', cell: ({ name, description }) => <Named name={name} detail={description} /> },
          { header: 'Type', cell: ({ type }) => TYPES[type] },
          {
            header: 'In a header',
            cell: ({ name }) => <Copyable text={`%ASSETS/${name}%`} what={`the reference to ${name}`} />,
          },
          {
            header: 'Changed',
            cell: ({ updatedAt, needsReentry }) =>
              needsReentry ? <Badge tone="bad">Enter it again</Badge> : <Time at={updatedAt} />,
          },
        ]}
        actions={(asset) => <Actions asset={asset} />}
        empty={
          <Empty icon="lock" title="No assets in this folder">
            Keep a key here once, refer to it from any number of agents, and rotate it in one place.
          </Empty>
        }
      />
    </Page>
  );
}
