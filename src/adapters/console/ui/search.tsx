import { useEffect, useEffectEvent, useState } from 'react';
import { useFilters } from '../shell/location.js';
import type { Bound } from './form.js';
import { Icon } from './icon.js';

const PAUSE_MS = 150;

/** It reports what was typed once the typing pauses. */
export function SearchBox({ label, value, onChange }: Bound<string> & { label: string }) {
  const [typed, setTyped] = useState<string>();
  const report = useEffectEvent((text: string) => {
    onChange(text);
    setTyped(undefined);
  });
  useEffect(() => {
    const timer = typed === undefined ? undefined : setTimeout(() => report(typed), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <div className="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={typed ?? value}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
      />
    </div>
  );
}

/** The page's search text, which is kept in its URL. */
export function useSearch(): Bound<string> {
  const [{ search = '' }, change] = useFilters();
  return { value: search, onChange: (text) => change({ search: text }) };
}
