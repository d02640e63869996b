import { Link } from 'wouter';
import { mayLookBack } from '../history/subject.js';
import { useAccess } from '../shell/access.js';
import { folderPath, withQuery } from '../shell/location.js';
import { duration } from '../ui/figures.js';
import { hasFailed, Outcome, targetOf, totalMs, type Trace } from './trace.js';

/** It goes by id, since the slug may have passed to another agent. Only a remote agent has a slug. */
export function RevisionLink({ trace: { folderKey, agentId, agentSlug, agentRevision } }: { trace: Trace }) {
  const access = useAccess();
  if (folderKey === null || agentId === null || agentRevision === null) return null;
  const kind = agentSlug === null ? 'deployments' : 'agents';
  const to = withQuery(folderPath(folderKey, 'history', kind, agentId), { revision: String(agentRevision) });
  const words = `Revision ${agentRevision}`;
  return mayLookBack(access, kind) ? <Link to={to}>{words}</Link> : <span>{words}</span>;
}

interface Props {
  /** In the order that they are shown. */
  readonly spans: readonly Trace[];
  readonly chosen: Trace;
  readonly onChoose: (span: Trace) => void;
}

export function Waterfall({ spans, chosen, onChoose }: Props) {
  const start = Math.min(...spans.map(({ at }) => Date.parse(at)));
  const whole = Math.max(...spans.map((span) => Date.parse(span.at) - start + totalMs(span))) || 1;
  const share = (ms: number) => `${(100 * ms) / whole}%`;
  const ids = new Set(spans.map(({ spanId }) => spanId));
  return (
    <div className="waterfall">
      <div className="ticks" aria-hidden>
        <span>0</span>
        <span>{duration(whole / 2)}</span>
        <span>{duration(whole)}</span>
      </div>
      <ol aria-label="Requests">
        {spans.map((span) => (
          <li key={span.spanId} data-nested={ids.has(span.parentSpanId ?? '')} data-chosen={span === chosen}>
            <div className="who">
              <button type="button" aria-pressed={span === chosen} onClick={() => onChoose(span)}>
                {targetOf(span)}
              </button>
              <small className="row">
                <Outcome trace={span} />
                {span.method && <code>{span.method}</code>}
                <RevisionLink trace={span} />
              </small>
            </div>
            <div className={`track ${hasFailed(span) ? 'bad' : 'info'}`}>
              <div style={{ marginLeft: share(Date.parse(span.at) - start), width: share(totalMs(span)) }}>
                <i style={{ width: `${(100 * span.gatewayMs) / (totalMs(span) || 1)}%` }} />
              </div>
            </div>
            <span className="took">{duration(totalMs(span))}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}
