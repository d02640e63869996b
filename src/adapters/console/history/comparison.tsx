import type { UseQueryResult } from '@tanstack/react-query';
import type { Difference } from '../../../application/api/history-shapes.js';
import type { ReplyOf } from '../api/client.js';
import { counted } from '../ui/figures.js';
import { Loaded } from '../ui/states.js';
import { Differences } from './differences.js';

interface Props {
  readonly query: UseQueryResult<ReplyOf<'compareAgent'>>;
  readonly shown?: (diff: readonly Difference[]) => readonly Difference[];
}

export const Comparison = ({ query, shown = (diff) => diff }: Props) => (
  <Loaded query={query}>
    {({ diff, omitted }) => (
      <>
        {shown(diff).length === 0 ? (
          <p className="muted">Nothing differs.</p>
        ) : (
          <Differences diff={shown(diff)} isWhole />
        )}
        {omitted > 0 && <small>And {counted(omitted, 'more difference')}.</small>}
      </>
    )}
  </Loaded>
);
