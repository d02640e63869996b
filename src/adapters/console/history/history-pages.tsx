import type { ComponentType } from 'react';
import { useAccess } from '../shell/access.js';
import { folderPath } from '../shell/location.js';
import type { Section } from '../shell/section.js';
import { Page, Tabs } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { Changes } from './changes.js';
import './history.css';
import { PastMembers } from './past-members.js';
import { Proof } from './proof.js';

/** Undefined stands for the whole tenant. */
export interface Where {
  readonly folderKey: string | undefined;
}

const WORDS = {
  folder: { title: 'History', description: 'Every change to this folder and what it holds: who made it, and when.' },
  tenant: { title: 'Audit', description: 'Every change in this tenant: who made it, and when.' },
};

function Frame({ scope, Content }: { scope: keyof typeof WORDS; Content: ComponentType<Where> }) {
  const { folder, holds } = useAccess();
  const folderKey = scope === 'folder' ? folder?.key : undefined;
  const base = folderKey === undefined ? '/history' : folderPath(folderKey, 'history');
  const tabs = [
    { to: base, label: 'Changes' },
    { to: `${base}/members`, label: 'Past members' },
    { to: `${base}/proof`, label: 'Verify and export' },
  ];
  return (
    <Page {...WORDS[scope]}>
      {holds('Audit.View') ? (
        <>
          <Tabs label="Parts of the history" tabs={tabs} />
          <Content folderKey={folderKey} />
        </>
      ) : (
        <Empty icon="lock" title="The folder's whole history takes the permission Audit.View">
          You can read the history of each agent that you may edit. Its own page leads there.
        </Empty>
      )}
    </Page>
  );
}

export const historyPages = (scope: keyof typeof WORDS): Section['pages'] => ({
  '': () => <Frame scope={scope} Content={Changes} />,
  '/members': () => <Frame scope={scope} Content={PastMembers} />,
  '/proof': () => <Frame scope={scope} Content={Proof} />,
});
