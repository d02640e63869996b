import { Link } from 'wouter';
import type { HistoryEntry } from '../../../application/api/history-shapes.js';
import { useAll, usePaged } from '../api/hooks.js';
import { folderPath, useFilters, withQuery } from '../shell/location.js';
import { Badge } from '../ui/badge.js';
import { Filters, optionsAmong, SPAN } from '../ui/filters.js';
import { subjectKindOf, typeIn } from './events.js';
import type { Where } from './history-pages.js';
import { Timeline } from './timeline.js';

export function Changes({ folderKey }: Where) {
  const [{ actorId, subjectId, type, from, to }, change] = useFilters();
  const query = { order: 'newest', actorId, subjectId, type: type && typeIn(type), from, to } as const;
  const paged = usePaged(folderKey ? 'listFolderHistory' : 'listHistory', {
    params: { folderKey: folderKey ?? '' },
    query,
  });
  const folders = new Map<string, string>(useAll('listFolders', {}).data?.map(({ key, name }) => [key, name]));
  const entries = paged.query.data?.items;

  function subjectOf(entry: HistoryEntry) {
    const [kind, name, home] = [subjectKindOf(entry), entry.subjectName, entry.folderKey ?? ''];
    const past = kind && folders.has(home) && folderPath(home, 'history', kind, entry.subjectId);
    return (
      <>
        {past ? (
          <Link to={withQuery(past, { revision: String(entry.revision) })}>{name ?? entry.subjectId}</Link>
        ) : (
          name && (
            <button type="button" className="word" onClick={() => change({ subjectId: entry.subjectId })}>
              {name}
            </button>
          )
        )}
        {!folderKey && home && home !== entry.subjectId && <Badge>{folders.get(home) ?? 'A deleted folder'}</Badge>}
      </>
    );
  }

  return (
    <>
      <div className="row">
        <Filters
          filters={[
            ...SPAN,
            { name: 'actorId', label: 'By', options: optionsAmong(entries, ({ actor }) => [actor.id, actor.name]) },
            {
              name: 'subjectId',
              label: 'Subject',
              options: optionsAmong(entries, (entry) => [entry.subjectId, entry.subjectName]),
            },
            { name: 'type', label: 'Change', example: 'Headers changed' },
          ]}
        />
      </div>
      <Timeline paged={paged} subjectOf={subjectOf} />
    </>
  );
}
