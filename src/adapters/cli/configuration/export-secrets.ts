import { createHash } from 'node:crypto';
import type { Reference, Url } from './format.js';

const READS_BACK = /^[a-z0-9]+(?:-[a-z0-9]+)*$/i;

/**
 * What an export has in place of the secret that these names lead to. A variable's name depends on nothing else, and no
 * two secrets share one: where capitals and underscores would lose a difference, a hash keeps it.
 */
export function referenceTo(...names: string[]): Reference {
  const parts = names.map((name) => name.replace(/[^a-z0-9]+/gi, '_').toUpperCase());
  if (!names.every((name) => READS_BACK.test(name))) {
    parts.push(createHash('sha256').update(JSON.stringify(names)).digest('hex').slice(0, 8).toUpperCase());
  }
  return { env: parts.join('__'), ifUnset: 'keep' };
}

/** The gateway shows a URL with its query masked, since that may be a key. */
export function exportedUrl(shown: string, ...names: string[]): Url {
  const [url = '', query] = shown.split('?');
  return query === undefined ? url : { url, query: referenceTo(...names, 'query') };
}
