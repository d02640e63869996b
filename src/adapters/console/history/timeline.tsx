import type { ReactNode } from 'react';
import type { HistoryEntry } from '../../../application/api/history-shapes.js';
import { Paged, type Paging } from '../ui/paged.js';
import { Empty } from '../ui/states.js';
import { Differences } from './differences.js';
import { inWords, toneOf } from './events.js';

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'full' });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });

interface Props {
  readonly paged: Paging<HistoryEntry>;
  /** What stands beside an entry's title. */
  readonly subjectOf: (entry: HistoryEntry) => ReactNode;
  readonly isChosen?: (entry: HistoryEntry) => boolean;
}

function byDay(entries: readonly HistoryEntry[]): [string, HistoryEntry[]][] {
  const days = new Map<string, HistoryEntry[]>();
  for (const entry of entries) {
    const day = DAY.format(new Date(entry.at));
    days.set(day, [...(days.get(day) ?? []), entry]);
  }
  return [...days];
}

function Entry({ entry, subjectOf, isChosen }: Omit<Props, 'paged'> & { entry: HistoryEntry }) {
  const { type, at, actor, diff } = entry;
  return (
    <li className={toneOf(entry)} aria-current={isChosen?.(entry)}>
      <div className="row">
        <strong>{inWords(type)}</strong>
        {subjectOf(entry)}
        <small>
          <bdi title={actor.tokenId && `With the token ${actor.tokenId}`}>{actor.name}</bdi> ·{' '}
          <time dateTime={at} title={at}>
            {CLOCK.format(new Date(at))}
          </time>
        </small>
      </div>
      <Differences diff={diff} />
    </li>
  );
}

export const Timeline = ({ paged, ...each }: Props) => (
  <Paged label="changes" paged={paged} empty={<Empty icon="history" title="No change matches" />}>
    {(items) =>
      byDay(items).map(([day, entries]) => (
        <section key={day} className="timeline">
          <h2>{day}</h2>
          <ol>
            {entries.map((entry) => (
              <Entry key={entry.id} entry={entry} {...each} />
            ))}
          </ol>
        </section>
      ))
    }
  </Paged>
);
