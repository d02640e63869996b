import type { ReactNode } from 'react';

export type Tone = 'neutral' | 'good' | 'warning' | 'bad' | 'info';

interface Props {
  readonly tone?: Tone;
  readonly children: ReactNode;
}

export const Badge = ({ tone = 'neutral', children }: Props) => <span className={`badge ${tone}`}>{children}</span>;

/** A state in words, with a dot of its colour. */
export const Status = ({ tone = 'neutral', children }: Props) => <span className={`status ${tone}`}>{children}</span>;

export const Badges = ({ of, none = 'None' }: { of: readonly string[]; none?: string }) =>
  of.length === 0 ? (
    <span className="muted">{none}</span>
  ) : (
    <span className="badges">
      {of.map((text, index) => (
        <Badge key={index}>{text}</Badge>
      ))}
    </span>
  );
