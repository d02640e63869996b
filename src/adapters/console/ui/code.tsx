import { useEffect, useState } from 'react';
import { Button, IconButton } from './button.js';
import { toast } from './toast.js';

/** `label` says what is copied, as in "Copy URL". It is shown only if `isLabelled`. */
export function CopyButton({ text, label, isLabelled }: { text: string; label: string; isLabelled?: boolean }) {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), 1500) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      toast('Copied');
    } catch {
      // A browser gives no clipboard to a page that came over plain http.
      prompt('Copy this by hand:', text);
    }
  }
  const props = { icon: isCopied ? 'check' : 'copy', onClick: () => void copy() } as const;
  return isLabelled ? <Button {...props}>{label}</Button> : <IconButton label={label} {...props} />;
}

/** A URL, an id or a secret, beside a button that copies it. */
export const Copyable = ({ text, what }: { text: string; what: string }) => (
  <span className="copyable">
    <code>{text}</code>
    <CopyButton text={text} label={`Copy ${what}`} />
  </span>
);

export const Code = ({ text, what }: { text: string; what: string }) => (
  <div className="code">
    <pre tabIndex={0} role="group" aria-label={what}>
      {text}
    </pre>
    <CopyButton text={text} label={`Copy ${what}`} />
  </div>
);

export const Json = ({ value, what }: { value: unknown; what: string }) => (
  <Code text={JSON.stringify(value, null, 2)} what={what} />
);
