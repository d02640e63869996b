import * as t from 'io-ts';
import { integer, listOf, matching, nullable, scalar, struct } from '../../domain/codec.js';
import type { Instant as InstantText } from '../../domain/names.js';

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+ -]\d\d:\d\d))?$/i;

/** A time of day without a zone is refused, since it could mean many instants. */
export const Instant = scalar(
  'a date, or a time with its zone, such as 2030-01-31T09:00:00Z',
  { type: 'string', format: 'date-time' },
  (input) => {
    const [, date, time = '00:00', zone = 'Z'] = (typeof input === 'string' && TIME.exec(input)) || [];
    // In a query string, an unescaped + arrives as a space.
    const instant = new Date(`${date ?? ''}T${time}${zone.replace(' ', '+')}`);
    const dayExists = (new Date(`${date ?? ''}T00:00Z`).toJSON() as string | null)?.slice(0, 10) === date;
    const text = instant.toJSON() as string | null;
    return dayExists && text !== null && /^\d/.test(text) ? (text as InstantText) : undefined;
  },
);

export const DEFAULT_PAGE_SIZE = 100;
const PageSize = integer(1, 1000);

export const paging = {
  limit: scalar(PageSize.name, { type: 'integer', minimum: 1, maximum: 1000, default: DEFAULT_PAGE_SIZE }, (input) =>
    PageSize.is(Number(input)) ? Number(input) : undefined,
  ),
  cursor: matching('the nextCursor of the page before', /^[\w.-]{1,100}$/),
};

export const PageQuery = struct({}, paging);
export const SearchQuery = struct({}, { ...paging, search: matching('text of up to 200 characters', /^.{0,200}$/) });

export const pageOf = <C extends t.Mixed>(item: C) => struct({ items: listOf(item), nextCursor: nullable(t.string) });

export const textOfUpTo = (maxLength: number) =>
  scalar(`text of 1 to ${maxLength} characters`, { type: 'string', minLength: 1, maxLength }, (input) =>
    typeof input === 'string' && input !== '' && input.length <= maxLength ? input : undefined,
  );

export const revised = { revision: t.number, createdAt: Instant, updatedAt: Instant };
