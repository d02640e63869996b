// The console's paths stand in the URL's fragment, query and all: #/folders/KEY/agents?search=weather
import { useMemo, useSyncExternalStore } from 'react';

function subscribe(listener: () => void) {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

export const currentPlace = (): string => location.hash.slice(1) || '/';
const currentPath = (): string => currentPlace().replace(/\?.*/, '');
const currentQuery = (): string => currentPlace().slice(currentPath().length + 1);

export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', `${location.pathname}#${to}`);
  dispatchEvent(new Event('hashchange'));
}

export const usePath = (): string => useSyncExternalStore(subscribe, currentPath);
const useQueryText = (): string => useSyncExternalStore(subscribe, currentQuery);
const useFragment = (): [string, typeof navigate] => [usePath(), navigate];

export const fragmentRouting = { hook: useFragment, searchHook: useQueryText, hrefs: (path: string) => `#${path}` };

type Filters = Partial<Record<string, string>>;

/** Blank values are left out. */
export function withQuery(path: string, filters: Filters): string {
  const query = new URLSearchParams(Object.entries(filters).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return query.size > 0 ? `${path}?${query.toString()}` : path;
}

const filtersIn = (query: string): Filters => Object.fromEntries(new URLSearchParams(query));

const changeFilters = (changes: Filters): void =>
  navigate(withQuery(currentPath(), { ...filtersIn(currentQuery()), ...changes }), { replace: true });

/** What a page shows is kept in its URL, so that it can be linked to and survives a reload. */
export function useFilters(): [Filters, typeof changeFilters] {
  const query = useQueryText();
  return [useMemo(() => filtersIn(query), [query]), changeFilters];
}

export const folderPath = (folderKey: string, ...segments: string[]): string =>
  ['/folders', ...[folderKey, ...segments].map(encodeURIComponent)].join('/');
