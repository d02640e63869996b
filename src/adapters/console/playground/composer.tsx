import { useRef, useState, type ReactNode } from 'react';
import { textPart, type Part } from '../../../domain/a2a/model.js';
import { Button, IconButton } from '../ui/button.js';
import { size } from '../ui/figures.js';
import { submitting } from '../ui/form.js';
import { ErrorNotice } from '../ui/notice.js';

/** What a page can hold as text with ease. The gateway has its own limit. */
const MOST_BYTES = 50e6;

interface Attachment {
  readonly file: File;
  readonly part: Part;
}

const attachmentOf = (file: File) =>
  new Promise<Attachment>((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.onload = () => {
      const [, bytes = ''] = (reader.result as string).split(';base64,');
      const mediaType = file.type || 'application/octet-stream';
      resolve({ file, part: { kind: 'file', bytes, filename: file.name, mediaType } });
    };
    reader.readAsDataURL(file);
  });

interface Props {
  readonly isBusy: boolean;
  readonly onSend: (parts: readonly Part[]) => void;
  /** Stands beside the button that sends. */
  readonly children: ReactNode;
}

export function Composer({ isBusy, onSend, children }: Props) {
  const [text, setText] = useState('');
  const [attached, setAttached] = useState<readonly Attachment[]>([]);
  const [error, setError] = useState<Error | null>(null);
  const picker = useRef<HTMLInputElement>(null);

  function attach(files: readonly File[]) {
    const total = [...files, ...attached.map(({ file }) => file)].reduce((sum, file) => sum + file.size, 0);
    if (total > MOST_BYTES)
      return setError(new Error(`The playground sends up to ${size(MOST_BYTES)} of files at once.`));
    setError(null);
    Promise.all(files.map(attachmentOf)).then((more) => setAttached((last) => [...last, ...more]), setError);
  }
  function send() {
    const parts = [...(text.trim() === '' ? [] : [textPart(text)]), ...attached.map(({ part }) => part)];
    if (isBusy || parts.length === 0) return;
    onSend(parts);
    setText('');
    setAttached([]);
    setError(null);
  }

  return (
    <form className="composer" onSubmit={submitting(send)}>
      <ErrorNotice error={error} />
      <textarea
        aria-label="Message"
        placeholder="Write a message"
        rows={2}
        spellCheck={false}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing) submitting(send)(event);
        }}
      />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          attach([...(target.files ?? [])]);
          target.value = '';
        }}
      />
      <div className="row">
        <Button variant="quiet" icon="file" onClick={() => picker.current?.click()}>
          Attach
        </Button>
        {attached.map(({ file }, index) => (
          <span key={index} className="chip">
            <strong>{file.name}</strong>
            <span>{size(file.size)}</span>
            <IconButton
              icon="close"
              label={`Remove ${file.name}`}
              onClick={() => setAttached(attached.toSpliced(index, 1))}
            />
          </span>
        ))}
        <span className="row">
          {children}
          <Button type="submit" variant="primary" icon="send" isBusy={isBusy}>
            Send
          </Button>
        </span>
      </div>
    </form>
  );
}
