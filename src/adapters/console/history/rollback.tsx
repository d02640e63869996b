import type { Difference } from '../../../application/api/history-shapes.js';
import { send } from '../api/client.js';
import { useApi } from '../api/hooks.js';
import { useFilters } from '../shell/location.js';
import { Dialog } from '../ui/dialog.js';
import { FormDialog } from '../ui/form.js';
import { Warnings } from '../ui/notice.js';
import { Comparison } from './comparison.js';
import { paramsOf, type Subject } from './subject.js';

/** A rollback restores no secret, so it must not promise to. */
const withoutSecrets = (diff: readonly Difference[]): Difference[] =>
  diff.flatMap(({ field, before, after }) =>
    JSON.stringify(before) === JSON.stringify(after) ? [] : { field, before, after },
  );

/** It is refused if the agent has changed since `subject` was read, so what is done is what was shown. */
export function Rollback({ subject, slug, revision }: { subject: Subject; slug: string; revision: number }) {
  const [{ folderKey, last }, [, change]] = [subject, useFilters()];
  const effect = useApi('compareAgent', {
    params: paramsOf(folderKey, last.subjectId),
    query: { from: last.revision, to: revision },
  });
  return (
    <FormDialog
      title={`Roll back to revision ${revision}?`}
      verb="Roll back"
      done={`Rolled back to revision ${revision}`}
      isWide
      submit={(confirmOrigin) =>
        send('rollBackAgent', {
          params: { folderKey, slug },
          body: { revision, confirmOrigin },
          ifMatch: last.revision,
        })
      }
      onDone={() => change({ revision: '', at: '' })}
      next={({ warnings }) =>
        warnings.length > 0 && (
          <Dialog title={`Rolled back to revision ${revision}`}>
            <Warnings of={warnings} />
          </Dialog>
        )
      }
    >
      <p>
        This is a new change, and the history stays. A secret that has been replaced or removed since does not come
        back.
      </p>
      <Comparison query={effect} shown={withoutSecrets} />
    </FormDialog>
  );
}
