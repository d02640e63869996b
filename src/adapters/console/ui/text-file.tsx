import { useState } from 'react';
import { Field } from './fields.js';
import { Notice } from './notice.js';

const MAX_BYTES = 16 * 2 ** 20;

/** Windows PowerShell and Notepad's "Unicode" write UTF-16, with a byte-order mark. */
function textIn(bytes: Uint8Array): string {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
  return new TextDecoder(encoding ?? 'utf-8', { fatal: true }).decode(bytes);
}

/** Gives the text of the file that is chosen. */
export function TextFile(props: { label: string; accept: string; onRead: (text: string) => void }) {
  const [problem, setProblem] = useState<string>();
  async function read(file: File) {
    if (file.size > MAX_BYTES) return setProblem(`${file.name} is larger than 16 MiB.`);
    try {
      props.onRead(textIn(new Uint8Array(await file.arrayBuffer())));
      setProblem(undefined);
    } catch {
      setProblem(`${file.name} cannot be read as UTF-8 text. Save it as UTF-8.`);
    }
  }
  return (
    <>
      <Field label={props.label}>
        {(ids) => (
          <input
            {...ids}
            type="file"
            accept={props.accept}
            onChange={({ target }) => target.files?.[0] && void read(target.files[0])}
          />
        )}
      </Field>
      {problem && <Notice tone="bad">{problem}</Notice>}
    </>
  );
}
