import type { ReactNode } from 'react';
import { messageOf, problemIn } from '../api/gateway.js';
import type { Tone } from './badge.js';
import { Icon } from './icon.js';

const ICONS = { neutral: 'info', info: 'info', good: 'check', warning: 'alert', bad: 'alert' } as const;

export const Notice = ({
  tone = 'info',
  action,
  children,
}: {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}) => (
  <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
    <Icon name={ICONS[tone]} />
    <div>{children}</div>
    {action}
  </div>
);

export const Warnings = ({ of }: { of: readonly string[] }) =>
  of.map((warning) => (
    <Notice key={warning} tone="warning">
      {warning}
    </Notice>
  ));

/** The gateway's reason, and what finds the request in its log. */
export function ErrorNotice({ error, action }: { error: Error | null; action?: ReactNode }) {
  if (!error) return null;
  const problem = problemIn(error);
  return (
    <Notice tone="bad" action={action}>
      {problem?.code === 'STALE_REVISION'
        ? 'Someone changed this after you opened it, so nothing was saved. Open it again to see how it is now.'
        : messageOf(error)}
      {problem && (
        <small className="mono">
          {problem.code} · trace {problem.traceId}
        </small>
      )}
    </Notice>
  );
}
