import { Fragment, memo, useState } from 'react';
import { CopyButton } from '../ui/code.js';
import { count, counted, duration } from '../ui/figures.js';
import { jsonIn } from './agent-client.js';
import type { Frame, Turn } from './turn.js';

const LONGEST = 2000;

const shortened = (text: string): string =>
  text.length > LONGEST ? `${text.slice(0, LONGEST)}… (${count(text.length)} characters)` : text;

/** Laid out for reading. The copy is the text as it was. */
function laidOut(text: string): string {
  const document = jsonIn(text);
  if (document === undefined) return shortened(text);
  return JSON.stringify(document, (_, value: unknown) => (typeof value === 'string' ? shortened(value) : value), 2);
}

const FrameView = memo(function FrameView({ frame: { isSent, label, text, ms } }: { frame: Frame }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary data-sent={isSent}>
        <span role="img" aria-label={isSent ? 'Sent' : 'Received'}>
          {isSent ? '→' : '←'}
        </span>
        <code>{label}</code>
        <small>{duration(Math.round(ms))}</small>
      </summary>
      {isOpen && (
        <div className="code">
          <pre tabIndex={0} role="group" aria-label={label}>
            {laidOut(text)}
          </pre>
          <CopyButton text={text} label="Copy the frame" />
        </div>
      )}
    </details>
  );
});

export const Frames = ({ turn: { frames, version }, number }: { turn: Turn; number: number }) => (
  <div>
    <h3>
      Message {number} <span className="muted">· A2A {version}</span>
    </h3>
    {frames.map((frame, index) => {
      const dropped = frame.serial - (frames[index - 1]?.serial ?? 0) - 1;
      return (
        <Fragment key={frame.serial}>
          {dropped > 0 && <small>{counted(dropped, 'frame')} not kept</small>}
          <FrameView frame={frame} />
        </Fragment>
      );
    })}
  </div>
);
