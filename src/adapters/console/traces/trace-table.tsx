import { useFolder } from '../shell/access.js';
import { folderPath, withQuery } from '../shell/location.js';
import { Badge } from '../ui/badge.js';
import { duration } from '../ui/figures.js';
import type { Paging } from '../ui/paged.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { Time } from '../ui/time.js';
import { Outcome, targetOf, totalMs, type Trace } from './trace.js';

export function TraceTable({ paged, search }: { paged: Paging<Trace>; search: string }) {
  const folder = useFolder();
  // Of a turn, its page chooses the tool call that failed, if one did.
  const linkTo = ({ folderKey, traceId, spanId, kind }: Trace) =>
    withQuery(folderPath(folderKey ?? folder.key, 'traces', traceId), { span: kind === 'inbound' ? '' : spanId });
  return (
    <PagedTable
      label="Traces"
      paged={paged}
      search={search}
      keyOf={({ spanId }) => spanId}
      columns={[
        {
          header: 'Agent',
          cell: (trace) => (
            <div className="row">
              <Named name={targetOf(trace)} to={linkTo(trace)} />
              {trace.kind === 'tool' && <Badge>as a tool</Badge>}
            </div>
          ),
        },
        { header: 'Outcome', cell: (trace) => <Outcome trace={trace} /> },
        { header: 'Method', cell: ({ method }) => method && <code>{method}</code> },
        {
          header: 'Caller',
          cell: ({ callerName, callerId }) => <span className="prose">{callerName ?? callerId}</span>,
        },
        { header: 'Took', isNumeric: true, cell: (trace) => duration(totalMs(trace)) },
        { header: 'At', isNumeric: true, cell: ({ at }) => <Time at={at} withSeconds /> },
      ]}
      empty={
        // The gateway ends a page early rather than read on in vain.
        paged.next ? (
          <Empty icon="search" title="None so far">
            The next page looks further back.
          </Empty>
        ) : (
          <Empty icon="chart" title="No traces here">
            A call appears as soon as it ends. Try a longer time, or fewer filters.
          </Empty>
        )
      }
    />
  );
}
