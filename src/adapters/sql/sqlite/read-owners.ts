import { inBatches, pages, raw, type Database } from '../database.js';
import type { OwnerRow } from '../owners/owner-table.js';
import { Names, SELECT_NAMES } from './names.js';
import { withNames } from './owner-index.js';
import { ROW_OF_MEMBER } from './owner-slice.js';

interface Row {
  readonly key: string;
  readonly destination: number;
  readonly owner: number;
}

const INDEXED = 'SELECT * FROM owners WHERE (key, destination) > (?, ?) ORDER BY key, destination LIMIT 10000';
const ONLY_CLAIMED = `SELECT ${ROW_OF_MEMBER} FROM claims, json_each(claims.rows) EXCEPT SELECT * FROM owners`;

/** Every owner in the file, once. It changes nothing, so it leaves the claims of a run that was cut short unindexed. */
export async function* readOwners(file: Database<unknown>): AsyncIterable<readonly OwnerRow[]> {
  const named = withNames(new Names(await file.read(raw(SELECT_NAMES))));
  const rowOf = ({ key, destination, owner }: Row) => named([key, destination, owner]);
  const indexed = pages<Row>((last) => file.read(raw(INDEXED, last?.key ?? '', last?.destination ?? 0)));
  for await (const page of indexed) yield page.map(rowOf);
  yield* inBatches((await file.read<Row>(raw(ONLY_CLAIMED))).map(rowOf));
}
