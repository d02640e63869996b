import { useState } from 'react';
import { usePaged } from '../api/hooks.js';
import { keeping, Select, type Option } from '../ui/choices.js';
import type { Bound } from '../ui/form.js';
import { SearchBox } from '../ui/search.js';
import { ErrorState } from '../ui/states.js';

export const NOBODY: Option = { value: '', label: 'Choose one' };

/** People choose their own names at many issuers, so such a name stands with its issuer and subject. */
const originOf = ({ issuer, subject = '' }: { issuer?: string; subject?: string }) =>
  issuer === undefined ? '' : ` (${subject} at ${new URL(issuer).host})`;

export function IdentityChoice({ value: chosen, onChange, except }: Bound<Option> & { except: ReadonlySet<string> }) {
  const [search, setSearch] = useState('');
  const users = usePaged('listUsers', { query: { search } }, { limit: 100 });
  const applications = usePaged('listApplications', { query: { search } }, { limit: 100 });
  const found = [
    ...(users.query.data?.items ?? []).map((each) => ({ value: each.id, label: each.name + originOf(each) })),
    ...(applications.query.data?.items ?? []).map((each) => ({
      value: each.id,
      label: `${each.name}, an application${originOf(each)}`,
    })),
  ];
  const options = keeping(chosen.value, chosen.label, [NOBODY, ...found.filter(({ value }) => !except.has(value))]);
  const isPartial = search !== '' || (users.next ?? applications.next) !== undefined;
  return (
    <>
      {isPartial && <SearchBox label="Narrow the list by name" value={search} onChange={setSearch} />}
      <Select
        label="User or application"
        required
        options={options}
        value={chosen.value}
        onChange={(id) => onChange(options.find(({ value }) => value === id) ?? NOBODY)}
      />
      <ErrorState query={users.query.error ? users.query : applications.query} />
    </>
  );
}
