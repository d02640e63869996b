import { queryString } from '../../../application/api/client.js';
import type { AnyInput, Downloading, Input, ItemOf, Listing, Page } from '../../../application/api/client.js';
import { API_BASE, fillPath, type Route } from '../../../application/api/route.js';
import { routes, type Operation, type ReplyOf } from '../../../application/api/routes.js';
import { failureOf, jsonOf, reach } from './gateway.js';
import { endSession, freshSession, session, type Session } from './session.js';

export type { Input, ItemOf, Listing, Unchecked } from '../../../application/api/client.js';
export type { Operation, ReplyOf };

const LARGEST_PAGE = 1000;

export function pathTo(template: string, tenantPath: string, params: AnyInput['params'] = {}): string {
  const [org, tenant] = tenantPath.split('/');
  const values: Partial<Record<string, string>> = { org, tenant, ...params };
  return fillPath(template, (name) => {
    const value = values[name] ?? '';
    // A URL resolves these away, which would turn the removal of an agent into that of its folder.
    if (/^\.{0,2}$/.test(value)) throw new Error(`"${value}" cannot stand in a URL as the ${name}.`);
    return encodeURIComponent(value);
  });
}

async function ask({ tenant, token }: Session, route: Route, input: AnyInput, signal?: AbortSignal) {
  const { params, query, body, ifMatch } = input;
  const response = await reach(pathTo(API_BASE + route.path, tenant, params) + queryString(query), {
    method: route.method,
    headers: {
      authorization: `Bearer ${token}`,
      ...(body !== undefined && { 'content-type': 'application/json' }),
      ...(ifMatch !== undefined && { 'if-match': `"${ifMatch}"` }),
    },
    body: body === undefined ? null : JSON.stringify(body),
    signal,
  });
  if (response.ok) return response;
  const failure = failureOf(response, await jsonOf(response));
  if (response.status === 401 && session.get()?.token === token) endSession(failure.message);
  throw failure;
}

async function exchange(as: Session, route: Route, input: AnyInput, signal?: AbortSignal): Promise<unknown> {
  const response = await ask(as, route, input, signal);
  const reply = await jsonOf(response);
  if (route.reply ? reply === undefined : response.status !== 204) throw failureOf(response, reply);
  return reply;
}

/** Begins the session, once the gateway has accepted its token. */
export async function signIn(candidate: Session): Promise<void> {
  await exchange(candidate, routes.whoAmI, {});
  session.set(candidate);
}

/** The management API. Its operations, and the types of their requests and replies, come from the route table. */
export const send = async <Name extends Operation>(name: Name, input: Input<Name>, signal?: AbortSignal) =>
  (await exchange(await freshSession(), routes[name], input as AnyInput, signal)) as ReplyOf<Name>;

export async function listPage<Name extends Listing>(
  name: Name,
  input: Input<Name>,
  paging: { limit: number; cursor: string | undefined },
  signal?: AbortSignal,
) {
  const { params, query } = input as AnyInput;
  const paged = { params, query: { ...query, ...paging } };
  return (await exchange(await freshSession(), routes[name], paged, signal)) as Page<ItemOf<Name>>;
}

export async function listAll<Name extends Listing>(name: Name, input: Input<Name>, signal?: AbortSignal) {
  const items: ItemOf<Name>[] = [];
  let cursor: string | undefined;
  do {
    const page = await listPage(name, input, { limit: LARGEST_PAGE, cursor }, signal);
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
  return items;
}

export const download = async <Name extends Downloading>(name: Name, input: Input<Name>): Promise<Blob> =>
  (await ask(await freshSession(), routes[name], input as AnyInput)).blob();

/** A request to an agent's `a2aUrl` or `a2aCardUrl`. It goes the way the console came, which need not be the public URL. */
export async function fetchAgent(url: string, init: RequestInit = {}): Promise<Response> {
  const { tenant, token } = await freshSession();
  const headers = new Headers(init.headers);
  headers.set('authorization', `Bearer ${token}`);
  return reach(`/${tenant}${url.slice(url.lastIndexOf('/agenthub_/'))}`, { ...init, headers });
}
