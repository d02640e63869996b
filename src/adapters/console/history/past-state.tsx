import type { UseQueryResult } from '@tanstack/react-query';
import { useApi, usePaged } from '../api/hooks.js';
import { useAccess } from '../shell/access.js';
import { Badges } from '../ui/badge.js';
import { Json } from '../ui/code.js';
import { Opener } from '../ui/dialog.js';
import { Disclosure, Panel } from '../ui/panel.js';
import { Empty, Loaded } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { Time } from '../ui/time.js';
import { Comparison } from './comparison.js';
import { isRemoval } from './events.js';
import { PastFacts, type State } from './past-facts.js';
import { Rollback } from './rollback.js';
import { OPERATIONS, paramsOf, type Moment, type Subject } from './subject.js';

function ChangedSince({ subject: { kind, folderKey, last }, revision }: { subject: Subject; revision: number }) {
  const query = { from: revision, to: last.revision };
  return (
    <Panel title="Changed since">
      <Comparison query={useApi(OPERATIONS[kind].compare, { params: paramsOf(folderKey, last.subjectId), query })} />
    </Panel>
  );
}

function Callers({ subject: { kind, folderKey, last }, moment }: { subject: Subject; moment: Moment }) {
  const input = { params: paramsOf(folderKey, last.subjectId), query: moment };
  const paged = usePaged(OPERATIONS[kind].callers, input, { limit: 10 });
  // The reply says more than its page of callers does.
  const { groups = [] } = useApi(OPERATIONS[kind].callers, { ...input, query: { ...moment, limit: 1 } }).data ?? {};
  const through = ({ role, scope, group }: { role: string | null; scope: string; group?: string }) =>
    `${role ?? 'Member'} in the ${scope}${group === undefined ? '' : `, through ${group}`}`;
  return (
    <Panel title="Who could call it" description={'at' in moment ? 'At that time' : 'When this revision began'}>
      <PagedTable
        label="Callers"
        paged={paged}
        keyOf={({ identityId }) => identityId}
        columns={[
          { header: 'Name', cell: ({ name, kind }) => <Named name={name} detail={kind} /> },
          { header: 'As', cell: (caller) => <Badges of={caller.through.map(through)} /> },
        ]}
        empty={<p className="muted">Nobody.</p>}
      />
      {groups.length > 0 && (
        <p>
          Also anyone who came as <Badges of={groups.map(through)} />
        </p>
      )}
    </Panel>
  );
}

export function PastState({
  subject,
  moment,
  query,
}: {
  subject: Subject;
  moment: Moment;
  query: UseQueryResult<State>;
}) {
  const { may, holds } = useAccess();
  const absence = 'at' in moment ? 'It did not exist at that time' : 'There is no such revision';
  return (
    <Loaded query={query} missing={<Empty icon="history" title={absence} />}>
      {(state) => {
        const { revision, updatedAt } = state;
        const isPast = revision < subject.last.revision && !isRemoval(subject.last);
        const rollback = isPast && 'slug' in state && may('rollBackAgent') && (
          <Opener icon="undo" dialog={<Rollback subject={subject} slug={state.slug} revision={revision} />}>
            Roll back
          </Opener>
        );
        const description = (
          <>
            {revision === subject.last.revision ? 'In force since' : 'In force from'}{' '}
            <Time at={updatedAt} withSeconds />
          </>
        );
        return (
          <>
            <Panel title={`Revision ${revision}`} description={description} actions={rollback}>
              <PastFacts state={state} />
              <Disclosure summary="All of it, as JSON">
                <Json value={state} what="the configuration" />
              </Disclosure>
            </Panel>
            {isPast && <ChangedSince subject={subject} revision={revision} />}
            {holds('Audit.View') && <Callers subject={subject} moment={moment} />}
          </>
        );
      }}
    </Loaded>
  );
}
