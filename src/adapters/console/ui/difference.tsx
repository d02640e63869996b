const CONTEXT_LINES = 2;

function linesOf(value: unknown, isQuoted: boolean): string[] {
  if (value === undefined) return [];
  return (typeof value === 'string' && value !== '' && !isQuoted ? value : JSON.stringify(value, null, 2)).split('\n');
}

function sharedLines(a: readonly string[], b: readonly string[]): number {
  const differing = a.findIndex((line, index) => line !== b[index]);
  return differing < 0 ? a.length : differing;
}

/** Two JSON values, either of which may be undefined. Of the lines that they begin and end with alike, a few are shown. */
export function Difference({ before, after }: { before: unknown; after: unknown }) {
  // Without its quotes, the text "1" would read as the number.
  const isQuoted = before !== undefined && after !== undefined && typeof before !== typeof after;
  const [was, is] = [linesOf(before, isQuoted), linesOf(after, isQuoted)];
  const head = sharedLines(was, is);
  const tail = sharedLines(was.slice(head).reverse(), is.slice(head).reverse());
  const [removed, added] = [was.slice(head, was.length - tail), is.slice(head, is.length - tail)];
  const above = is.slice(Math.max(0, head - CONTEXT_LINES), head);
  const below = is.slice(is.length - tail).slice(0, CONTEXT_LINES);
  return (
    <div className="difference">
      {above.length > 0 && <span>{above.join('\n')}</span>}
      {removed.length > 0 && <del className="bad">{removed.join('\n')}</del>}
      {added.length > 0 && <ins className="good">{added.join('\n')}</ins>}
      {below.length > 0 && <span>{below.join('\n')}</span>}
    </div>
  );
}
