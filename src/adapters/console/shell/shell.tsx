import * as t from 'io-ts';
import { useEffect, useRef } from 'react';
import { useAll, useApi } from '../api/hooks.js';
import { Stored, useStored } from '../api/stored.js';
import { DialogHost } from '../ui/dialog.js';
import { ErrorState, Loading } from '../ui/states.js';
import { Toasts } from '../ui/toast.js';
import { AccessContext, accessOf } from './access.js';
import { CrashBoundary } from './crash-boundary.js';
import { usePath } from './location.js';
import { Pages } from './pages.js';
import { Sidebar } from './sidebar.js';

const lastFolder = new Stored('localStorage', 'folder', t.string);

/** The folder in the URL, or else the one that was last there. */
function useChosenFolder(path: string) {
  const folders = useAll('listFolders', {});
  const named = /^\/folders\/([^/]+)/.exec(path)?.[1];
  const last = useStored(lastFolder);
  const known = [named, last].map((each) => folders.data?.find(({ key }) => key === each)).find(Boolean);
  const chosen = known ?? folders.data?.[0];
  const query = useApi('getFolder', { params: { folderKey: chosen?.key ?? '' } }, { enabled: chosen !== undefined });
  useEffect(() => chosen && lastFolder.set(chosen.key), [chosen]);
  return { folders, chosen, query };
}

export function Shell({ tenant }: { tenant: string }) {
  const path = usePath();
  const me = useApi('whoAmI', {});
  const { folders, chosen, query } = useChosenFolder(path);
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
    // A link that has gone with the last page would leave the keyboard nowhere.
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [path]);

  if (!me.data || !folders.data) {
    const failed = [me, folders].find(({ error }) => error);
    return <main className="alone">{failed ? <ErrorState query={failed} /> : <Loading />}</main>;
  }
  // While a folder's permissions are on their way, those for the whole tenant are known to hold.
  const folder = chosen && (query.data ?? { ...chosen, permissions: me.data.permissions });
  const pending = query.error ? <ErrorState query={query} /> : <Loading />;
  return (
    <AccessContext value={accessOf(me.data, tenant, folder)}>
      <DialogHost place={path}>
        <div className="shell">
          <button type="button" className="button skip" onClick={() => main.current?.focus()}>
            Skip to content
          </button>
          <Sidebar folders={folders.data} />
          <main ref={main} tabIndex={-1}>
            <CrashBoundary place={path}>{chosen && !query.data ? pending : <Pages key={chosen?.key} />}</CrashBoundary>
          </main>
        </div>
      </DialogHost>
      <Toasts />
    </AccessContext>
  );
}
