import { useState } from 'react';
import { usePaged } from '../api/hooks.js';
import { useFolder } from '../shell/access.js';
import { Checklist } from '../ui/choices.js';
import type { Bound } from '../ui/form.js';
import { SearchBox } from '../ui/search.js';
import { ErrorState } from '../ui/states.js';

/** A folder may have thousands of agents, so it offers those that are chosen and the first that match. */
export function ToolChoice(chosen: Bound<readonly string[]>) {
  const [search, setSearch] = useState('');
  const params = { folderKey: useFolder().key };
  const { query, next } = usePaged('listAgents', { params, query: { search } }, { limit: 12 });
  const matches: string[] = query.data?.items.map(({ slug }) => slug) ?? [];
  const slugs = [...matches, ...chosen.value.filter((slug) => !matches.includes(slug))];
  return (
    <>
      <Checklist
        label="Tools"
        inColumns
        hint={
          slugs.length > 0 || search
            ? 'Remote agents of this folder. Each is called as the person in the conversation.'
            : 'Remote agents of this folder can be its tools. There are none yet.'
        }
        options={slugs.map((value) => ({ value, label: value }))}
        {...chosen}
      />
      {(next !== undefined || search !== '') && (
        <SearchBox label="Find more agents" value={search} onChange={setSearch} />
      )}
      <ErrorState query={query} />
    </>
  );
}
