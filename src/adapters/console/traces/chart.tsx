import type { KeyboardEvent, ReactNode } from 'react';
import type { Tone } from '../ui/badge.js';
import { nameOf, type Period, type Statistics, type Step } from './periods.js';

/** What the charts of a page share. */
export interface Axis {
  readonly periods: readonly Period[];
  readonly step: Step;
  /** The period that is pointed at. */
  readonly index: number | undefined;
  readonly onPoint: (index: number | undefined) => void;
  readonly onChoose: (period: Period) => void;
}

interface Props {
  readonly title: string;
  readonly axis: Axis;
  readonly tone?: Tone;
  /** A later series is drawn in front of an earlier one. */
  readonly series: readonly ((statistics: Statistics) => number | null)[];
  readonly format: (value: number) => string;
  /** The figure and its remark, for these periods. */
  readonly summary: (statistics: readonly Statistics[]) => [figure: string, remark: string];
  readonly legend?: ReactNode;
}

/** The next of 2, 4, 6, 8, 10, 20 and so on, so that its half is round too. */
function ceilingOf(value: number): number {
  const unit = 2 * 10 ** Math.max(0, Math.floor(Math.log10(value || 1)));
  return Math.max(1, Math.ceil(value / unit)) * unit;
}

export function Chart({ title, axis, tone, series, format, summary, legend }: Props) {
  const { periods, step, index, onPoint, onChoose } = axis;
  const [first, last, pointed] = [periods[0], periods.at(-1), index === undefined ? undefined : periods[index]];
  const statisticsOf = (some: readonly Period[]) => some.flatMap(({ statistics }) => statistics ?? []);
  const top = ceilingOf(Math.max(0, ...statisticsOf(periods).flatMap((each) => series.map((of) => of(each) ?? 0))));
  const [figure, remark] = summary(statisticsOf(pointed ? [pointed] : periods));

  const [end, now] = [periods.length - 1, index ?? periods.length - 1];
  function onKeyDown(event: KeyboardEvent) {
    const moves: Partial<Record<string, number>> = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: end };
    const next = moves[event.key];
    if (event.key === 'Enter' && pointed) onChoose(pointed);
    if (next === undefined) return;
    event.preventDefault();
    onPoint(Math.min(Math.max(next, 0), end));
  }

  return (
    <figure className={`chart ${tone ?? ''}`} aria-label={title}>
      <figcaption>
        <h2>{title}</h2>
        <small>{pointed ? nameOf(pointed, step) : legend}</small>
        <p>
          <strong>{figure}</strong> <span className="muted">{remark}</span>
        </p>
      </figcaption>
      <div className="scale" aria-hidden>
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{value === 0 ? 0 : format(value)}</span>
        ))}
      </div>
      <div
        className="plot"
        role="slider"
        tabIndex={0}
        aria-label={`${title} by ${step}. Enter narrows the page to that ${step}`}
        aria-valuemin={0}
        aria-valuemax={end}
        aria-valuenow={now}
        aria-valuetext={pointed && `${nameOf(pointed, step)}: ${figure} ${remark}`}
        onKeyDown={onKeyDown}
        onFocus={() => onPoint(now)}
        onBlur={() => onPoint(undefined)}
        onPointerLeave={() => onPoint(undefined)}
      >
        {periods.map((period, at) => (
          <div
            key={period.from}
            data-pointed={at === index}
            onPointerEnter={() => onPoint(at)}
            onClick={() => period.statistics && onChoose(period)}
          >
            {series.map((of, layer) => {
              const value = period.statistics && of(period.statistics);
              return value ? <i key={layer} style={{ height: `${(100 * value) / top}%` }} /> : null;
            })}
          </div>
        ))}
      </div>
      <div className="ends" aria-hidden>
        <span>{first && nameOf(first, step)}</span>
        <span>{last && nameOf(last, step)}</span>
      </div>
    </figure>
  );
}
