import { useState } from 'react';
import { useFilters } from '../shell/location.js';
import { Button } from '../ui/button.js';
import { submitting } from '../ui/form.js';
import { InstantField } from '../ui/instant-field.js';

/** Puts a time into the page's URL, in place of a revision. */
export function TimeForm() {
  const [{ at: chosen = '' }, change] = useFilters();
  const [draft, setDraft] = useState({ chosen, at: chosen });
  if (draft.chosen !== chosen) setDraft({ chosen, at: chosen });
  const { at } = draft;
  return (
    <form className="row time-form" onSubmit={submitting(() => change({ at, revision: '' }))}>
      <InstantField label="As it was at" required value={at} onChange={(at) => setDraft({ chosen, at })} />
      <Button type="submit">Show</Button>
    </form>
  );
}
