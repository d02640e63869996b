const MINUTES = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const SECONDS = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** In the reader's own zone. Pointing at it gives the instant in UTC. */
export const Time = ({ at, withSeconds }: { at: string; withSeconds?: boolean }) => (
  <time dateTime={at} title={at}>
    {(withSeconds ? SECONDS : MINUTES).format(new Date(at))}
  </time>
);

export const TimeOr = ({ at, none }: { at: string | null; none: string }) =>
  at === null ? <span className="muted">{none}</span> : <Time at={at} />;
