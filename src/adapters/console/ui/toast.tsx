import { useEffect, useState } from 'react';
import { Icon } from './icon.js';

const SHOWN_MS = 3500;
let show: ((message: { text: string }) => void) | undefined;

/** Says that something worked. A failure is shown where it happened, and stays. */
export const toast = (text: string): void => show?.({ text });

export function Toasts() {
  const [message, setMessage] = useState<{ text: string }>();
  useEffect(() => {
    show = setMessage;
    const timer = message && setTimeout(() => setMessage(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [message]);
  return (
    <div className="toasts" role="status">
      {message && (
        <p>
          <Icon name="check" />
          {message.text}
        </p>
      )}
    </div>
  );
}
