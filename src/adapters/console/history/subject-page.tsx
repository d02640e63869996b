import { useParams } from 'wouter';
import { useApi, usePaged } from '../api/hooks.js';
import { useAccess, useFolder } from '../shell/access.js';
import { folderPath, useFilters, withQuery } from '../shell/location.js';
import { Badge } from '../ui/badge.js';
import { LinkButton } from '../ui/button.js';
import { instantIn } from '../ui/instant-field.js';
import { Page } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { isRemoval, type SubjectKind } from './events.js';
import { PastState } from './past-state.js';
import { OPERATIONS, paramsOf, type Moment } from './subject.js';
import { TimeForm } from './time-form.js';
import { Timeline } from './timeline.js';

/** The history of a remote agent, by its slug or its id, or of a deployed one. */
function SubjectPage({ kind }: { kind: SubjectKind }) {
  const [{ name }, { key: folderKey }, { holds }] = [useParams<{ name: string }>(), useFolder(), useAccess()];
  const [filters, change] = useFilters();
  const [listing, params] = [OPERATIONS[kind].history, paramsOf(folderKey, name)];
  const changes = usePaged(listing, { params, query: { order: 'newest' } }, { limit: 20 });
  const newest = useApi(listing, { params, query: { order: 'newest', limit: 1 } });
  const [last] = newest.data?.items ?? [];
  const isRemoved = last !== undefined && isRemoval(last);

  const [at, revision] = [instantIn(filters.at), Number(filters.revision) || (last?.revision ?? 1)];
  // What has been removed has no state at its last revision, so the one before stands for it.
  const moment: Moment = at ? { at } : { revision: revision - Number(isRemoved && revision === last.revision) };
  const state = useApi(
    OPERATIONS[kind].get,
    { params: paramsOf(folderKey, last?.subjectId ?? ''), query: moment },
    { enabled: last !== undefined },
  );
  const home = state.data && folderPath(folderKey, kind, 'slug' in state.data ? state.data.slug : state.data.id);

  return (
    <Page
      title={last ? `History of ${last.subjectName ?? name}` : 'History'}
      status={isRemoved && <Badge tone="bad">Removed</Badge>}
      back={holds('Audit.View') ? { to: folderPath(folderKey, 'history'), label: 'History' } : undefined}
      actions={
        <>
          {last && holds('Traces.View') && (
            <LinkButton icon="chart" to={withQuery(folderPath(folderKey, 'traces'), { agentId: last.subjectId })}>
              Its traces
            </LinkButton>
          )}
          {home && !isRemoved && <LinkButton to={home}>Open the agent</LinkButton>}
        </>
      }
    >
      <Loaded query={newest}>
        {() =>
          last && (
            <div className="subject">
              <div className="stack">
                <TimeForm />
                <PastState subject={{ kind, folderKey, last }} moment={moment} query={state} />
              </div>
              <Timeline
                paged={changes}
                isChosen={({ revision }) => revision === state.data?.revision}
                subjectOf={(entry) =>
                  !isRemoval(entry) && (
                    <button
                      type="button"
                      className="word"
                      onClick={() => {
                        change({ revision: String(entry.revision), at: '' });
                        scrollTo(0, 0);
                      }}
                    >
                      Revision {entry.revision}
                    </button>
                  )
                }
              />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

export const AgentHistoryPage = () => <SubjectPage kind="agents" />;
export const DeploymentHistoryPage = () => <SubjectPage kind="deployments" />;
