import { useState } from 'react';
import { Field } from './fields.js';
import { Notice } from './notice.js';

const MAX_BYTES = 16 * 2 ** 20;

/** Gives the text of the file that is chosen. */
export function TextFile(props: { label: string; accept: string; onRead: (text: string) => void }) {
  const [problem, setProblem] = useState<string>();
  function read(file: File) {
    if (file.size > MAX_BYTES) return setProblem(`${file.name} is larger than 16 MiB.`);
    // Unlike `file.text()`, it also reads the UTF-16 that Windows PowerShell and Notepad write.
    const reader = new FileReader();
    reader.onloadend = () => {
      const text = reader.result;
      if (typeof text !== 'string' || text.includes('\ufffd'))
        return setProblem(`${file.name} cannot be read as UTF-8 text. Save it as UTF-8.`);
      props.onRead(text);
      setProblem(undefined);
    };
    reader.readAsText(file);
  }
  return (
    <>
      <Field label={props.label}>
        {(ids) => (
          <input
            {...ids}
            type="file"
            accept={props.accept}
            onChange={({ target }) => target.files?.[0] && read(target.files[0])}
          />
        )}
      </Field>
      {problem && <Notice tone="bad">{problem}</Notice>}
    </>
  );
}
