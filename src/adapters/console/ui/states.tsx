import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { problemIn } from '../api/gateway.js';
import { Button } from './button.js';
import { Icon, type IconName } from './icon.js';
import { ErrorNotice } from './notice.js';

export const Loading = ({ label = 'Loading' }: { label?: string }) => (
  <div className="loading" role="status" aria-busy>
    {label}…
  </div>
);

interface EmptyProps {
  readonly icon: IconName;
  readonly title: string;
  readonly action?: ReactNode;
  readonly children?: ReactNode;
}

export const Empty = ({ icon, title, action, children }: EmptyProps) => (
  <div className="empty">
    <Icon name={icon} />
    <strong>{title}</strong>
    {children && <p>{children}</p>}
    {action}
  </div>
);

export const ErrorState = ({ query }: { query: Pick<UseQueryResult, 'error' | 'isFetching' | 'refetch'> }) => (
  <ErrorNotice
    error={query.error}
    action={
      <Button isBusy={query.isFetching} onClick={() => void query.refetch()}>
        Try again
      </Button>
    }
  />
);

/** What was read stays on screen if reading it again fails, under the reason. */
export function Loaded<Data>(props: {
  query: UseQueryResult<Data>;
  label?: string;
  /** Stands in for the refusal, if there is no such thing. */
  missing?: ReactNode;
  children: (data: Data) => ReactNode;
}) {
  const { query, label, missing, children } = props;
  if (missing && problemIn(query.error)?.status === 404) return missing;
  return (
    <>
      <ErrorState query={query} />
      {query.data === undefined ? !query.error && <Loading label={label} /> : children(query.data)}
    </>
  );
}
