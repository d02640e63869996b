import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Catalog, Page } from '../domain/catalog.js';
import { invalidInput } from '../domain/failure.js';
import { nameKey } from '../domain/names.js';
import { DEFAULT_PAGE_SIZE } from './api/common.js';
import type { Operation, ReplyOf, RequestOf } from './api/routes.js';
import { fail, type Attempt } from './effects.js';
import type { Author } from './history/stream.js';
import { inSlices } from './in-slices.js';
import type { Principal } from './projections/directory.js';
import type { Services } from './services.js';

/** Who is making this request. */
export type Caller = Principal & Omit<Author, 'actor'>;

/** What one route does. By the time it runs, the input is decoded and the route's permission is checked. */
export type UseCase<Name extends Operation, Needs extends keyof Services = never> = (
  services: Pick<Services, Needs>,
) => (caller: Caller, request: RequestOf<Name>) => Attempt<ReplyOf<Name>>;

export const UNKNOWN_CURSOR = invalidInput('cursor must be the nextCursor of the page before');

interface Listing<Item, View> {
  readonly view: (item: Item) => View;
  readonly visible?: (item: Item) => boolean;
  /** The text that `search` looks in. */
  readonly text?: (item: Item) => string;
}

const searchTexts = new WeakMap<object, string>();

/** Folding is most of what a search costs, and items are immutable, so each is folded once. */
function searchText<Item extends object>(item: Item, text: (item: Item) => string): string {
  let folded = searchTexts.get(item);
  if (folded === undefined) searchTexts.set(item, (folded = nameKey(text(item))));
  return folded;
}

export function mentions<Item extends object>(search: string, text: (item: Item) => string): (item: Item) => boolean {
  const sought = nameKey(search);
  return (item) => sought === '' || searchText(item, text).includes(sought);
}

export function listPage<Item extends object, View>(
  catalog: Catalog<string, Item> | undefined,
  { limit = DEFAULT_PAGE_SIZE, cursor, search = '' }: { limit?: number; cursor?: string; search?: string },
  { view, visible, text }: Listing<Item, View>,
): Attempt<Page<View>> {
  if (!catalog) return TE.right({ items: [], nextCursor: null });
  // A cursor is an item's id, so one that is hidden must get the answer that an unknown one does.
  const last = cursor === undefined ? undefined : catalog.get(cursor);
  if (last !== undefined && visible?.(last) === false) return fail(UNKNOWN_CURSOR);

  const found = text ? mentions(search, text) : () => true;
  return async () => {
    const page = await inSlices(catalog.page({ limit, cursor }, (item) => (visible?.(item) ?? true) && found(item)));
    return page ? E.right({ items: page.items.map(view), nextCursor: page.nextCursor }) : E.left(UNKNOWN_CURSOR);
  };
}

/** For a page whose views take I/O. */
export const sequencePage = <View>({ items, nextCursor }: Page<Attempt<View>>): Attempt<Page<View>> =>
  TE.map((views: readonly View[]) => ({ items: views, nextCursor }))(TE.sequenceArray(items));
