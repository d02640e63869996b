import type { ReactNode } from 'react';
import { useFilters } from '../shell/location.js';
import { Button, IconButton } from './button.js';
import { Select, type Option } from './choices.js';
import { Dialog, Opener, useDialog } from './dialog.js';
import { TextField } from './fields.js';
import { submitting, useForm } from './form.js';
import { InstantField, instantIn } from './instant-field.js';
import { Time } from './time.js';

/** One of the filters that a page keeps in its URL. */
export interface Filter {
  readonly name: string;
  readonly label: string;
  readonly example?: string;
  readonly isTime?: boolean;
  readonly options?: readonly Option[];
}

export const SPAN: readonly Filter[] = [
  { name: 'from', label: 'From', isTime: true },
  { name: 'to', label: 'Until', isTime: true },
];

/** A choice for each of the things on a page, so that a filter by id can be set and read by name. */
export const optionsAmong = <Item,>(
  items: readonly Item[] | undefined,
  named: (item: Item) => readonly [id: string | null | undefined, name: string | null],
): Option[] =>
  Array.from(new Map(items?.map(named))).flatMap(([value, label]) => (value ? { value, label: label ?? value } : []));

/** With the chosen value, also where it is not on offer. */
export const orAny = (options: readonly Option[], chosen: string, label = 'Any'): Option[] => [
  { value: '', label },
  ...(chosen === '' || options.some(({ value }) => value === chosen) ? [] : [{ value: chosen, label: chosen }]),
  ...options,
];

function FilterDialog({ filters }: { filters: readonly Filter[] }) {
  const [[chosen, change], show] = [useFilters(), useDialog()];
  const { values, set } = useForm(Object.fromEntries(filters.map(({ name }) => [name, chosen[name] ?? ''])));
  const apply = () => {
    change(Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value.trim()])));
    show(null);
  };
  const fields = filters.map(({ name, label, example, isTime, options }) => {
    const field = { label, value: values[name] ?? '', onChange: (value: string) => set({ [name]: value }) };
    if (options) return <Select key={name} {...field} options={orAny(options, chosen[name] ?? '')} />;
    return isTime ? <InstantField key={name} {...field} /> : <TextField key={name} {...field} placeholder={example} />;
  });
  const submit = (
    <Button type="submit" variant="primary">
      Apply
    </Button>
  );
  return (
    <form onSubmit={submitting(apply)}>
      <Dialog title="Filters" closeLabel="Cancel" actions={submit}>
        <div className="grid" style={{ gridTemplateColumns: 'repeat(auto-fit, minmax(min(220px, 100%), 1fr))' }}>
          {fields}
        </div>
      </Dialog>
    </form>
  );
}

function shown({ isTime, options }: Filter, value: string): ReactNode {
  const at = isTime ? instantIn(value) : undefined;
  return at ? <Time at={at} /> : (options?.find((option) => option.value === value)?.label ?? value);
}

/** A button that sets filters, and a chip for each that is set. */
export function Filters({ filters }: { filters: readonly Filter[] }) {
  const [chosen, change] = useFilters();
  const chips = filters.map((filter) => {
    const { name, label } = filter;
    return (
      chosen[name] && (
        <span key={name} className="chip">
          <span>{label}</span>
          <strong>{shown(filter, chosen[name])}</strong>
          <IconButton icon="close" label={`Remove the filter ${label}`} onClick={() => change({ [name]: '' })} />
        </span>
      )
    );
  });
  return (
    <>
      <Opener icon="plus" dialog={<FilterDialog filters={filters} />}>
        Filters
      </Opener>
      {chips}
    </>
  );
}
