import type { IncomingMessage } from 'node:http';
import { queryString } from '../../application/api/client.js';
import type { AnyInput, Downloading, Input, ItemOf, Listing, Page } from '../../application/api/client.js';
import { Problem } from '../../application/api/error-bodies.js';
import { API_BASE, type Route } from '../../application/api/route.js';
import { routes, type Operation, type ReplyOf } from '../../application/api/routes.js';
import { CommandError } from './command-error.js';
import { notGatehouse, pathTo, readJson, send, succeeded } from './http.js';
import { refusal } from './refusal.js';
import type { Target } from './target.js';
import type { Terminal } from './terminal.js';

export type { ItemOf, Unchecked } from '../../application/api/client.js';

const PAGE_SIZE = 1000;

/** The management API. Its operations, and the types of their requests and replies, come from the route table. */
export class ApiClient {
  constructor(
    readonly target: Target,
    private readonly terminal: Terminal,
  ) {}

  send<Name extends Operation>(name: Name, input: Input<Name>): Promise<ReplyOf<Name>> {
    const reply = this.#exchange(routes[name], input as AnyInput) as Promise<ReplyOf<Name>>;
    return this.terminal.during(() => 'Waiting for the gateway', reply);
  }

  /** Follows the cursors to the end of a list, or until there are `most` items. */
  list<Name extends Listing>(name: Name, input: Input<Name>, most = Infinity): Promise<ItemOf<Name>[]> {
    const { params, query } = input as AnyInput;
    const items: ItemOf<Name>[] = [];
    const readPages = async () => {
      let cursor: string | undefined;
      do {
        const paged = { ...query, cursor, limit: Math.min(PAGE_SIZE, most - items.length) };
        const page = (await this.#exchange(routes[name], { params, query: paged })) as Page<ItemOf<Name>>;
        items.push(...page.items);
        cursor = page.nextCursor ?? undefined;
      } while (cursor !== undefined && items.length < most);
      return items;
    };
    return this.terminal.during(() => `Listing, ${items.length} so far`, readPages());
  }

  /** The bytes of a file, as they arrive. */
  async *download<Name extends Downloading>(name: Name, input: Input<Name>): AsyncIterable<Uint8Array> {
    const response = await this.#ask(routes[name], input as AnyInput);
    const [mediaType = ''] = (response.headers['content-type'] ?? '').split(';');
    if (!succeeded(response) || !routes[name].reply.mediaTypes.includes(mediaType))
      throw this.#failure(response, await readJson(this.target, response));
    try {
      yield* response as AsyncIterable<Uint8Array>;
    } catch {
      throw new CommandError(`The download from ${this.target.url} broke off, so what was written is incomplete.`);
    }
  }

  async #exchange(route: Route, input: AnyInput): Promise<unknown> {
    const response = await this.#ask(route, input);
    const reply = await readJson(this.target, response);
    if (succeeded(response) && (route.reply?.is(reply) ?? response.statusCode === 204)) return reply;
    throw this.#failure(response, reply);
  }

  #failure(response: IncomingMessage, reply: unknown): Error {
    return Problem.is(reply) ? refusal(reply.detail, reply.code, reply.traceId) : notGatehouse(this.target, response);
  }

  #ask(route: Route, { params, query, body, ifMatch }: AnyInput): Promise<IncomingMessage> {
    return send(this.target, {
      method: route.method,
      path: pathTo(this.target, API_BASE + route.path, params) + queryString(query),
      headers: ifMatch === undefined ? {} : { 'if-match': `"${ifMatch}"` },
      body,
    });
  }
}
