import { useState } from 'react';
import { TextField } from './fields.js';
import type { Bound } from './form.js';

/** Undefined for text, as from a mistyped link, that is no time. */
export function instantIn(text: string | undefined): string | undefined {
  const time = new Date(text ?? '');
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

function localText(instant: string | undefined): string {
  if (instant === undefined) return '';
  const time = new Date(instant);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/** Typed in the reader's own zone, and given in UTC. */
export function InstantField({ value, onChange, ...field }: Bound<string> & { label: string; required?: boolean }) {
  // On its way to 2030 a year is 0002, when zones had odd offsets. So what is typed is not converted back.
  const [typed, setTyped] = useState('');
  return (
    <TextField
      type="datetime-local"
      step={1}
      max="9999-12-31T23:59:59"
      {...field}
      value={instantIn(typed) === instantIn(value) ? typed : localText(instantIn(value))}
      onChange={(text) => {
        setTyped(text);
        onChange(instantIn(text) ?? '');
      }}
    />
  );
}
