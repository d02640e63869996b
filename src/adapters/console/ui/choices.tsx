import { useId, type ReactNode } from 'react';
import { Field } from './fields.js';
import type { Bound } from './form.js';

export interface Option<Value extends string = string> {
  readonly value: Value;
  readonly label: string;
  readonly hint?: ReactNode;
  readonly disabled?: boolean;
}

export const optionsOf = <Value extends string>(labels: Readonly<Record<Value, string>>): Option<Value>[] =>
  (Object.keys(labels) as Value[]).map((value) => ({ value, label: labels[value] }));

/** A stored choice that the person cannot see stays on offer, or saving the form would change it unasked. */
export const keeping = (value: string, label: string, options: readonly Option[]): readonly Option[] =>
  options.some((option) => option.value === value) ? options : [...options, { value, label }];

interface Choice<Value extends string> {
  readonly label: string;
  readonly hint?: ReactNode;
  readonly options: readonly Option<NoInfer<Value>>[];
}

export function Select<Value extends string>(
  props: Choice<Value> & Bound<Value> & { required?: boolean; disabled?: boolean },
) {
  const { label, hint, options, onChange, ...select } = props;
  return (
    <Field label={label} hint={hint}>
      {(ids) => (
        <select {...ids} {...select} onChange={({ target }) => onChange(target.value as Value)}>
          {options.map(({ value, label, disabled }) => (
            <option key={value} value={value} disabled={disabled}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** A few choices side by side, of which one is always taken. */
export function Segments<Value extends string>({ label, options, value, onChange }: Choice<Value> & Bound<Value>) {
  const name = useId();
  return (
    <div className="segments" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            disabled={option.disabled}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}

/** `fullLabel` is read out in place of a label that needs its surroundings. */
export function Checkbox(props: Omit<Option, 'value'> & Bound<boolean> & { fullLabel?: string }) {
  const { label, fullLabel, hint, disabled, value, onChange } = props;
  const id = useId();
  return (
    <div className="checkbox">
      <input
        id={id}
        type="checkbox"
        aria-label={fullLabel}
        aria-describedby={hint ? `${id}hint` : undefined}
        checked={value}
        disabled={disabled}
        onChange={({ target }) => onChange(target.checked)}
      />
      <label htmlFor={id}>{label}</label>
      {hint && <small id={`${id}hint`}>{hint}</small>}
    </div>
  );
}

/** Binds a checkbox to whether `value` is in a list. */
export const among = <Value,>({ value: chosen, onChange }: Bound<readonly Value[]>, value: Value): Bound<boolean> => ({
  value: chosen.includes(value),
  onChange: (isOn) => onChange(isOn ? [...chosen, value] : chosen.filter((each) => each !== value)),
});

/** Values that are chosen but not on offer stay chosen. */
export function Checklist<Value extends string>(
  props: Choice<Value> & Bound<readonly Value[]> & { inColumns?: boolean },
) {
  const { label, hint, options, inColumns } = props;
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="checklist" data-columns={inColumns}>
        {options.map(({ value, ...option }) => (
          <Checkbox key={value} {...option} {...among(props, value)} />
        ))}
      </div>
      {hint && <small>{hint}</small>}
    </fieldset>
  );
}
