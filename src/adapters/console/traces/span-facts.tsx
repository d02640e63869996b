import { Link } from 'wouter';
import { useFolder } from '../shell/access.js';
import { folderPath, withQuery } from '../shell/location.js';
import { Copyable } from '../ui/code.js';
import { duration, size } from '../ui/figures.js';
import { Notice } from '../ui/notice.js';
import { Facts, Panel } from '../ui/panel.js';
import { Time } from '../ui/time.js';
import { hasFailed, KINDS, targetOf, type Trace } from './trace.js';
import { RevisionLink } from './waterfall.js';

const CREDENTIALS: Record<NonNullable<Trace['credential']>, string> = {
  'own-connection': "The caller's own connection",
  'default-connection': "The agent's default connection",
  assets: 'Headers, with assets',
  headers: 'Headers',
  none: 'None',
};

function guardrailsOf({ guardrails }: Trace) {
  if (guardrails?.length === 0) return 'None fired';
  return guardrails?.map(({ name, outcome, found }) => (
    <div key={name}>
      <strong>{name}</strong> {outcome === 'failed' ? 'could not run' : outcome}
      {found.length > 0 && `: ${found.join(', ')}`}
    </div>
  ));
}

export function SpanFacts({ span }: { span: Trace }) {
  const { agentId, callerId, taskId, contextId, upstreamMs, credential } = span;
  const folderKey = useFolder().key;
  const alike = (text: string, filter: Record<string, string>) => (
    <Link to={withQuery(folderPath(span.folderKey ?? folderKey, 'traces'), { ...filter, range: '30d' })}>{text}</Link>
  );
  return (
    <>
      {hasFailed(span) && (
        <Notice tone="bad">
          {span.detail ??
            (span.outcome === 'AGENT_ERROR' ? 'The agent answered with an error.' : 'This request failed.')}
          <small className="mono">
            {span.outcome} · HTTP {span.status}
          </small>
        </Notice>
      )}
      <div className="grid span-facts">
        <Panel title="Request">
          <Facts
            of={{
              Kind: KINDS[span.kind],
              Agent: agentId && alike(targetOf(span), { agentId }),
              Method: span.method && [span.method, span.version && `A2A ${span.version}`].filter(Boolean).join(', '),
              At: <Time at={span.at} withSeconds />,
              Caller: alike(span.callerName ?? callerId, { callerId }),
              Token: <code>{span.tokenId}</code>,
              'Token issued by': span.tokenIssuedBy && <code>{span.tokenIssuedBy}</code>,
              Task: taskId && <Copyable text={taskId} what="the task id" />,
              Context: contextId && <code>{alike(contextId, { contextId })}</code>,
            }}
          />
        </Panel>
        <Panel title="Handling">
          <Facts
            of={{
              'Served by': span.agentRevision !== null && <RevisionLink trace={span} />,
              Guardrails: guardrailsOf(span),
              Credential: credential && CREDENTIALS[credential],
              'In the gateway': duration(span.gatewayMs),
              'At the agent': upstreamMs !== null && duration(upstreamMs),
              Size: `${size(span.requestBytes)} in, ${size(span.replyBytes)} out`,
              'HTTP status': span.status,
              Span: <code>{span.spanId}</code>,
            }}
          />
        </Panel>
      </div>
    </>
  );
}
