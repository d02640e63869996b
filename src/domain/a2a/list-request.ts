import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Failure } from '../failure.js';
import { isObject, type JsonObject } from '../json/parse.js';
import { foldKey } from '../json/positions.js';

export const MAX_PAGE_SIZE = 100;
const DEFAULT_PAGE_SIZE = 50;

export interface ListRequest {
  readonly pageSize: number;
  readonly pageToken: string;
  /** The other parameters, which go to the agent as they are. */
  readonly filters: JsonObject;
}

const memberOf = (object: JsonObject, name: string): unknown =>
  Object.entries(object).find(([key]) => foldKey(key) === foldKey(name))?.[1];

/** Reads a ListTasks request that inspection has passed, so no field is there in two spellings. */
export function readListRequest(request: unknown): Either<Failure, ListRequest> {
  const given = isObject(request) ? memberOf(request, 'params') : undefined;
  const params = isObject(given) ? given : {};
  const size = memberOf(params, 'pageSize') ?? DEFAULT_PAGE_SIZE;
  const pageSize = typeof size === 'number' || typeof size === 'string' ? Number(size) : NaN;
  const pageToken = memberOf(params, 'pageToken') ?? '';
  if (!Number.isInteger(pageSize) || pageSize < 1 || pageSize > MAX_PAGE_SIZE) {
    return left({ type: 'InvalidParams', problem: `pageSize must be from 1 to ${MAX_PAGE_SIZE}` });
  }
  if (typeof pageToken !== 'string') return left({ type: 'InvalidParams', problem: 'pageToken must be a JSON string' });
  const filters = Object.entries(params).filter(([key]) => !['pagesize', 'pagetoken'].includes(foldKey(key)));
  return right({ pageSize, pageToken, filters: Object.fromEntries(filters) });
}
