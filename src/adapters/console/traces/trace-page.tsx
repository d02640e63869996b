import { useParams } from 'wouter';
import { useApi } from '../api/hooks.js';
import { useFolder } from '../shell/access.js';
import { folderPath, useFilters } from '../shell/location.js';
import { Button } from '../ui/button.js';
import { Copyable } from '../ui/code.js';
import { Notice } from '../ui/notice.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Empty, Loaded } from '../ui/states.js';
import { SpanFacts } from './span-facts.js';
import { hasFailed, type Trace } from './trace.js';
import { Waterfall } from './waterfall.js';

const LEGEND = (
  <small className="legend info">
    <i /> At the agent <i /> In the gateway
  </small>
);

function Spans({ spans }: { spans: readonly Trace[] }) {
  const [{ span }, change] = useFilters();
  const chosen = spans.find(({ spanId }) => spanId === span) ?? spans.find(hasFailed) ?? spans[0];
  return (
    chosen && (
      <>
        <Panel title="Waterfall" actions={LEGEND}>
          <Waterfall spans={spans} chosen={chosen} onChoose={({ spanId }) => change({ span: spanId })} />
        </Panel>
        <SpanFacts span={chosen} />
      </>
    )
  );
}

export function TracePage() {
  const [{ traceId }, folder] = [useParams<{ traceId: string }>(), useFolder()];
  const query = useApi('getTrace', { params: { traceId } });
  const again = <Button onClick={() => void query.refetch()}>Look again</Button>;
  const missing = (
    <Empty icon="search" title="There is no such trace" action={again}>
      Its call may still be open, it may be too old, or it may be in a folder whose traces you cannot read.
    </Empty>
  );
  return (
    <Page
      title="Trace"
      description={<Copyable text={traceId} what="the trace id" />}
      back={{ to: folderPath(folder.key, 'traces'), label: 'Traces' }}
    >
      <Loaded query={query} missing={missing}>
        {({ requests, isComplete }) => (
          <>
            {!isComplete && <Notice>This trace has more requests than can be shown. These are the newest.</Notice>}
            <Spans spans={requests.flatMap((request) => [request, ...request.toolCalls])} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
