import { memo } from 'react';
import { Link } from 'wouter';
import { useAccess, useFolder } from '../shell/access.js';
import { folderPath } from '../shell/location.js';
import { Status, type Tone } from '../ui/badge.js';
import { LinkButton } from '../ui/button.js';
import { duration } from '../ui/figures.js';
import { Notice } from '../ui/notice.js';
import { RpcError } from './agent-client.js';
import { PartView } from './part-view.js';
import { isComplete, type Turn } from './turn.js';

const STATES: Record<NonNullable<Turn['state']>, [string, Tone]> = {
  submitted: ['Submitted', 'info'],
  working: ['Working', 'info'],
  'input-required': ['Waiting for you', 'good'],
  'auth-required': ['Needs authorization', 'warning'],
  completed: ['Completed', 'good'],
  canceled: ['Cancelled', 'neutral'],
  failed: ['Failed', 'bad'],
  rejected: ['Rejected', 'bad'],
  unknown: ['In an unknown state', 'warning'],
};

function standingOf(turn: Turn, isLast: boolean): [string, Tone] {
  const { state, ms, error } = turn;
  if (ms !== undefined && !isComplete(turn)) return error ? ['No answer', 'bad'] : ['You stopped waiting', 'neutral'];
  if (state !== undefined && (isLast || state !== 'input-required')) return STATES[state];
  return isComplete(turn) ? ['Answered', 'good'] : ['Sent', 'info'];
}

function Failure({ error, slug }: { error: Error; slug: string | undefined }) {
  const folder = useFolder();
  const reason = error instanceof RpcError ? error.reason : undefined;
  const cure = slug && reason && /CONNECTION|CREDENTIAL/.test(reason) && (
    <LinkButton to={folderPath(folder.key, 'agents', slug, 'credentials')}>See its credentials</LinkButton>
  );
  return (
    <Notice tone="bad" action={cure}>
      {error.message}
      {reason && <small className="mono">{reason}</small>}
    </Notice>
  );
}

interface Props {
  readonly turn: Turn;
  readonly isLast: boolean;
  /** A remote agent's. */
  readonly slug: string | undefined;
}

export const TurnView = memo(function TurnView({ turn, isLast, slug }: Props) {
  const [{ holds }, folder] = [useAccess(), useFolder()];
  const { asked, passages, error, ms, version, traceId } = turn;
  const [standing, tone] = standingOf(turn, isLast);
  return (
    <article className="turn" aria-busy={ms === undefined}>
      <div className="bubble asked" role="group" aria-label="You">
        {asked.map((part, index) => (
          <PartView key={index} part={part} />
        ))}
      </div>
      {passages.map(({ parts }, index) => (
        <div key={index} className="bubble" role="group" aria-label="The agent">
          {parts.map((part, index) => (
            <PartView key={index} part={part} />
          ))}
        </div>
      ))}
      {error && <Failure error={error} slug={slug} />}
      <footer className="row">
        <Status tone={tone}>{standing}</Status>
        <span>A2A {version}</span>
        {ms !== undefined && <span>{duration(ms)}</span>}
        {ms !== undefined && holds('Traces.View') && <Link to={folderPath(folder.key, 'traces', traceId)}>Trace</Link>}
      </footer>
    </article>
  );
});
