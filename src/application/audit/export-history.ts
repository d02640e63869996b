import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Write } from '../api/download.js';
import { EXPORT_TYPES } from '../api/proof-routes.js';
import { instantOf, timeOf } from '../effects.js';
import type { Services } from '../services.js';
import type { Caller, UseCase } from '../use-case.js';
import { filterFor, matches, mayExport, select, type Filter } from './export-filter.js';
import { EXPORT_FORMAT, newRunningHash } from './export-format.js';
import { csvLines, jsonLines, type Lines } from './export-lines.js';
import { inOrderOfTime } from './export-order.js';

type Needs = 'archive' | 'directory' | 'keys' | 'now' | 'openExports' | 'loadCsv';

async function writeExport(
  services: Pick<Services, Needs>,
  caller: Caller,
  filter: Filter,
  lines: Lines,
  write: Write,
) {
  const { archive, keys, now } = services;
  const [at, hash] = [instantOf(now()), newRunningHash().update(lines.head)];
  let [count, opening] = [0, lines.mark + lines.head];
  const links = inOrderOfTime(select(services, caller, filter), timeOf(filter.from), timeOf(filter.to));
  for (const slice of archive.slices(links)) {
    const text = await pipe(
      archive.read(slice),
      TE.map((events) => events.filter(matches(filter))),
      TE.tapIO((events) => () => (count += events.length)),
      TE.flatMap(lines.events),
      // A role that is taken away ends the export, as it ends a call.
      TE.tapEither(() => mayExport(services, caller, filter)),
    )();
    if (E.isLeft(text)) return text.left;
    hash.update(text.right);
    if (!(await write(opening + text.right))) return undefined;
    opening = '';
  }

  const statement = {
    format: EXPORT_FORMAT,
    installation: keys.installationId,
    tenant: caller.tenant.path,
    filter,
    at,
    by: caller.actor.id,
    count,
    hash: hash.digest('hex'),
    publicKey: keys.publicKeys.at(-1) ?? '',
  } as const;
  const { signature } = keys.sign(lines.seal({ ...statement, signature: '' }).trimEnd());
  await write(lines.seal({ ...statement, signature }));
  return undefined;
}

export const exportHistory: UseCase<'exportHistory', Needs> =
  (services) =>
  (caller, { query }) =>
    pipe(
      TE.fromEither(filterFor(caller, query)),
      TE.tapEither((filter) => mayExport(services, caller, filter)),
      TE.map((filter) => {
        const { archive, openExports, loadCsv } = services;
        const { format = 'jsonl' } = query;
        const tenantId = filter.of === 'installation' ? '' : caller.tenant.id;
        const writeTo = (write: Write) =>
          openExports.run(caller.actor.id, async () => {
            const lines =
              format === 'csv' ? csvLines(archive, tenantId, await loadCsv()) : jsonLines(archive, tenantId);
            return writeExport(services, caller, filter, lines, write);
          });
        return { mediaType: EXPORT_TYPES[format], fileName: `history.${format}`, writeTo };
      }),
    );
