import { useId, type ComponentProps, type ReactNode } from 'react';
import type { Bound } from './form.js';

interface Labelled {
  readonly label: string;
  readonly hint?: ReactNode;
}
type Own<Tag extends 'input' | 'textarea' | 'select'> = Omit<ComponentProps<Tag>, 'value' | 'onChange'>;

export function Field(props: Labelled & { children: (ids: { id: string; 'aria-describedby'?: string }) => ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{props.label}</label>
      {props.children({ id, 'aria-describedby': props.hint ? `${id}hint` : undefined })}
      {props.hint && <small id={`${id}hint`}>{props.hint}</small>}
    </div>
  );
}

/** What is typed here may be a secret, which a browser must neither remember nor send off to be spell-checked. */
const PRIVATE = { autoComplete: 'off', autoCapitalize: 'off', spellCheck: false };

export const TextField = ({ label, hint, onChange, ...input }: Labelled & Bound<string> & Own<'input'>) => (
  <Field label={label} hint={hint}>
    {(ids) => <input {...ids} {...PRIVATE} {...input} onChange={({ target }) => onChange(target.value)} />}
  </Field>
);

/** Browsers fill a plain password field with whatever they have saved for the site. */
export const SecretField = (props: Labelled & Bound<string> & Own<'input'>) => (
  <TextField type="password" autoComplete="new-password" {...props} />
);

/** Blank is undefined. */
export const NumberField = ({ value, onChange, ...field }: Labelled & Bound<number | undefined> & Own<'input'>) => (
  <TextField
    type="number"
    {...field}
    value={value?.toString() ?? ''}
    onChange={(text) => onChange(text === '' ? undefined : Number(text))}
  />
);

export const TextArea = ({ label, hint, onChange, ...area }: Labelled & Bound<string> & Own<'textarea'>) => (
  <Field label={label} hint={hint}>
    {(ids) => <textarea rows={3} {...ids} {...PRIVATE} {...area} onChange={({ target }) => onChange(target.value)} />}
  </Field>
);
