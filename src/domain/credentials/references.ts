import { left, right, type Either } from 'fp-ts/lib/Either.js';
import { MASK } from '../secret.js';
import { AssetName } from './asset.js';

const MAX_REFERENCES = 8;
const REFERENCE = /%ASSETS\/([^%]*)%/gi;
/** Text beside a reference that is plainly no secret. */
const HARMLESS = /^(?:(?:bearer|basic|token|bot|key|api-?key)[ =]+|[ :;,=]{0,3})$/i;

/** What anyone may know of a header value that refers to assets. */
export interface References {
  readonly assets: readonly string[];
  /** The value, with a mask for any text between its references that could be a secret. */
  readonly shown: string;
}

/** Undefined for a value without references. A problem completes a sentence about the header. */
export function readReferences(value: string): Either<string, References | undefined> {
  // Literal text stands at even places, and names at odd ones.
  const parts = value.split(REFERENCE);
  const names = parts.filter((_, place) => place % 2 === 1);
  const isUnclosed = parts.some((part) => /%ASSETS\//i.test(part));
  if (isUnclosed || !names.every((name) => AssetName.is(name))) {
    return left(`has a malformed asset reference; write %ASSETS/Name%, with a name of ${AssetName.name}`);
  }
  if (names.length > MAX_REFERENCES) return left(`has more than ${MAX_REFERENCES} asset references`);
  if (names.length === 0) return right(undefined);
  const shown = parts.map((part, place) => (place % 2 === 1 ? `%ASSETS/${part}%` : HARMLESS.test(part) ? part : MASK));
  return right({ assets: [...new Set(names)], shown: shown.join('') });
}

export const hidesNothing = (references: References | undefined): boolean =>
  references !== undefined && !references.shown.includes(MASK);

/** In one pass, so that a reference inside an asset's value stays text. */
export const fillReferences = (value: string, textOf: (asset: string) => string): string =>
  value.replace(REFERENCE, (_, name: string) => textOf(name));
