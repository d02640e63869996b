import type { UseQueryResult } from '@tanstack/react-query';
import { useRef, type ReactNode } from 'react';
import { Button } from './button.js';
import { Loaded, Loading } from './states.js';

export interface Paging<Item> {
  readonly query: UseQueryResult<{ readonly items: readonly Item[] }>;
  readonly number: number;
  readonly previous: (() => void) | undefined;
  readonly next: (() => void) | undefined;
}

interface Props<Item> {
  readonly label: string;
  readonly paged: Paging<Item>;
  readonly empty: ReactNode;
  readonly children: (items: readonly Item[]) => ReactNode;
}

/** One page of a list. Until another page or search arrives, the last one stays, dimmed. */
export function Paged<Item>({ label, paged: { query, number, previous, next }, empty, children }: Props<Item>) {
  const list = useRef<HTMLDivElement>(null);
  // A disabled button would lose the keyboard's focus at the last page.
  const turner = (words: string, turn: (() => void) | undefined) => (
    <Button
      aria-disabled={!turn}
      onClick={() => {
        turn?.();
        if (turn && list.current && list.current.getBoundingClientRect().top < 0) list.current.scrollIntoView();
      }}
    >
      {words}
    </Button>
  );
  return (
    <div ref={list} className="paged stack" aria-busy={query.isPlaceholderData}>
      <Loaded query={query}>
        {({ items }) => (items.length > 0 ? children(items) : query.isPlaceholderData ? <Loading /> : empty)}
      </Loaded>
      {(previous ?? next) && (
        <nav className="pager" aria-label={`Pages of ${label}`}>
          <span className="muted" aria-live="polite">
            Page {number}
          </span>
          {turner('Previous', previous)}
          {turner('Next', next)}
        </nav>
      )}
    </div>
  );
}
