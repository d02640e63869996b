import * as TE from 'fp-ts/lib/TaskEither.js';
import type { HistoryEntry } from '../api/history-shapes.js';
import type { Attempt } from '../effects.js';
import { entriesOf, headingOf, namesIn } from '../history/entry.js';
import type { Envelope } from '../history/envelope.js';
import type { Archive } from './archive.js';
import { differenceText } from './difference-text.js';
import { readableFields, withoutHashes } from './disclosure.js';
import { escaped, type ExportedEvent, type Seal } from './export-format.js';

/** Rows as CSV, each on a line that ends in a line feed, with no cell that a spreadsheet would run. */
export type CsvRows = (rows: readonly (readonly string[])[]) => string;

/** How an export is written. Each part is whole lines. */
export interface Lines {
  /** What comes before the first line, and is not signed. */
  readonly mark: string;
  readonly head: string;
  readonly events: (events: readonly Envelope[]) => Attempt<string>;
  readonly seal: (seal: Seal) => string;
}

const jsonLine = (value: unknown): string => `${escaped(JSON.stringify(value))}\n`;

/** For programs: all that a replay needs. */
export function jsonLines(archive: Archive, tenantId: string): Lines {
  const nameOf = namesIn(archive, tenantId);
  const exported = (event: Envelope): ExportedEvent => {
    const { stream, schemaVersion } = event;
    const names: Record<string, string> = {};
    readableFields(event.data, (id) => {
      const name = nameOf(id);
      return name === undefined ? undefined : (names[id] = name);
    });
    const data = withoutHashes(event.data, '') as Envelope['data'];
    return { ...headingOf(archive, tenantId, event), stream, schemaVersion, data, names };
  };
  return {
    mark: '',
    head: '',
    events: (events) => TE.right(events.map((event) => jsonLine(exported(event))).join('')),
    seal: jsonLine,
  };
}

const COLUMNS: Readonly<Record<string, (entry: HistoryEntry) => string | null | undefined>> = {
  at: ({ at }) => at,
  type: ({ type }) => type,
  actor: ({ actor }) => actor.name,
  actorId: ({ actor }) => actor.id,
  tokenId: ({ actor }) => actor.tokenId,
  subject: ({ subjectName }) => subjectName,
  subjectId: ({ subjectId }) => subjectId,
  revision: ({ revision }) => String(revision),
  folderKey: ({ folderKey }) => folderKey,
  traceId: ({ traceId }) => traceId,
  id: ({ id }) => id,
  changes: ({ diff }) => diff.map((each) => differenceText(each)).join('; '),
};

/** For people: each change with its values before and after. */
export function csvLines(archive: Archive, tenantId: string, csvRows: CsvRows): Lines {
  const names = Object.keys(COLUMNS);
  const rowOf = (entry: HistoryEntry) => Object.values(COLUMNS).map((cellOf) => escaped(cellOf(entry) ?? ''));
  const textOf = (entries: readonly HistoryEntry[]) => csvRows(entries.map(rowOf));
  return {
    // Without it, Excel reads UTF-8 as its own code page.
    mark: '\ufeff',
    head: csvRows([names]),
    events: (events) => TE.map(textOf)(entriesOf(archive, tenantId, events)),
    seal(seal) {
      const cells: Record<string, string> = { type: 'ExportSealed', changes: escaped(JSON.stringify(seal)) };
      return csvRows([names.map((name) => cells[name] ?? '')]);
    },
  };
}
