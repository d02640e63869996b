import { useState } from 'react';
import type { Difference as Change } from '../../../application/api/history-shapes.js';
import { Badge } from '../ui/badge.js';
import { Difference } from '../ui/difference.js';

const [FIRST_FEW, LONGEST] = [4, 160];

/** Of the many fields of something new, these say most. */
const TELLING = /^(slug|name|description|cardUrl|headers|runtime)$/;

const isBlank = (value: unknown) => value === undefined || /^(null|""|\[]|{})$/.test(JSON.stringify(value));

/** As JSON, so that no text can pass for another kind of value. */
const textOf = (value: unknown): string => (value === undefined ? '' : JSON.stringify(value));

const isLong = ({ before, after }: Change) => [before, after].some((value) => textOf(value).length > LONGEST);

function InOneLine({ change }: { change: Change }) {
  const [before, after] = [textOf(change.before), textOf(change.after)];
  const short = (text: string) => (text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text);
  return (
    before !== after && (
      <>
        {before && <del>{short(before)}</del>}
        {before && after && (
          <span aria-label="became" role="img">
            →
          </span>
        )}
        {after && <ins>{short(after)}</ins>}
      </>
    )
  );
}

/** Field by field. Until all is asked for, it leaves out what is long, and what was and is empty. */
export function Differences({ diff, isWhole = false }: { diff: readonly Change[]; isWhole?: boolean }) {
  const [showsAll, setShowsAll] = useState(isWhole);
  const few = diff
    .filter(({ before, after }) => !isBlank(before) || !isBlank(after))
    .sort((one, other) => Number(TELLING.test(other.field)) - Number(TELLING.test(one.field)))
    .slice(0, FIRST_FEW);
  const hasMore = few.length < diff.length || few.some(isLong);
  return (
    diff.length > 0 && (
      <div className="differences">
        <dl>
          {(showsAll ? diff : few).map((change, index) => (
            <div key={index}>
              <dt>{change.field.split(/(?<=\.)/).flatMap((step, index) => [step, <wbr key={index} />])}</dt>
              <dd>
                {showsAll && isLong(change) ? (
                  <Difference before={change.before} after={change.after} />
                ) : (
                  <InOneLine change={change} />
                )}
                {change.secretChanged && <Badge tone="warning">secret changed</Badge>}
              </dd>
            </div>
          ))}
        </dl>
        {hasMore && !isWhole && (
          <button type="button" className="word" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show less' : 'Show all'}
          </button>
        )}
      </div>
    )
  );
}
