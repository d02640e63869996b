import { flatMap, isRight } from 'fp-ts/lib/Either.js';
import { makeWay } from '../../application/in-slices.js';
import type { CardRequest, CardResult, CardSource } from '../../application/ports/card-source.js';
import { isCardLike, jsonOfCard, readCard } from '../../domain/a2a/card.js';
import type { Failure } from '../../domain/failure.js';
import type { Limits } from '../../domain/limits.js';
import { hasUserInfo } from '../../domain/network/address.js';
import { dialFailureOf } from './dial-failure.js';
import type { GuardedDispatchers } from './guarded-dispatchers.js';
import type { RelayedDispatchers } from './relayed-dispatchers.js';

const MAX_REDIRECTS = 5;
/** For the whole search: somebody is waiting for the answer. */
const MAX_FETCH_MS = 30_000;
const WELL_KNOWN = ['.well-known/agent-card.json', '.well-known/agent.json'];

/** An answer that settles nothing: the card may yet be at another path, or come without the version header. */
interface Miss {
  readonly outcome: 'missed';
  readonly status: number;
  /** Completes a sentence about the URL that was asked for. Where it redirects to may hold an echoed credential. */
  readonly what: string;
}

const failed = (failure: Failure): CardResult => ({ outcome: 'failed', failure });
const fetchFailed = (problem: string, status?: number): CardResult =>
  failed({ type: 'CardFetchFailed', problem, status });
const missed = (status: number, what: string): Miss => ({ outcome: 'missed', status, what });

/** The URL as given; and, unless it plainly names a file, the well-known paths under it. */
function placesToLook(url: URL): URL[] {
  const base = url.pathname.replace(/\/?$/, '/');
  const beneath = /\.json$/i.test(url.pathname) ? [] : WELL_KNOWN;
  return [url, ...beneath.map((path) => new URL(url.origin + base + path + url.search))];
}

/** A refused credential or a failing server says more than a path that was only a guess. */
const telling = ({ status }: Miss): number => [200, 405, 404].indexOf(status);

export class HttpCardSource implements CardSource {
  constructor(
    private readonly direct: GuardedDispatchers,
    private readonly relayed: RelayedDispatchers,
    private readonly limits: Limits,
  ) {}

  async fetch(request: CardRequest): Promise<CardResult> {
    const allowedMs = Math.min(MAX_FETCH_MS, request.timeouts.connectMs + request.timeouts.firstByteMs);
    const signal = AbortSignal.timeout(allowedMs);
    const misses: (Miss & { readonly url: URL })[] = [];
    try {
      for (const url of placesToLook(request.url)) {
        let answer = await this.#get(request, url, ['a2a-version', '1.0'], signal);
        if (answer.outcome === 'missed' && answer.status !== 404) answer = await this.#get(request, url, [], signal);
        if (answer.outcome !== 'missed') return answer;
        misses.push({ ...answer, url });
      }
    } catch (error) {
      const failure = dialFailureOf(error, request.url.origin);
      if (failure.type === 'AgentGuarded') return failed({ type: 'AddressGuarded', problem: failure.detail });
      const isLate = signal.aborted || failure.type === 'AgentTimedOut';
      return fetchFailed(isLate ? `${request.url.origin} did not answer in time` : failure.detail);
    }
    const [best] = misses.sort((a, b) => telling(a) - telling(b));
    const problem = best ? `${best.url.origin}${best.url.pathname} ${best.what}` : '';
    return best?.status === 200 ? failed({ type: 'CardUnusable', problem }) : fetchFailed(problem, best?.status);
  }

  async #get(
    request: CardRequest,
    url: URL,
    extra: string[],
    signal: AbortSignal,
    redirects = 0,
  ): Promise<CardResult | Miss> {
    const { tenant, relayId, timeouts } = request;
    const dispatcher = relayId
      ? this.relayed.for(relayId, timeouts.connectMs)
      : this.direct.for(tenant, timeouts.connectMs);
    const {
      statusCode: status,
      headers,
      body,
    } = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: 'GET',
      headers: ['accept', 'application/json', ...extra, ...request.headers],
      headersTimeout: timeouts.firstByteMs,
      bodyTimeout: timeouts.idleMs,
      signal,
    });
    if (status < 300) return this.#read(body);

    await body.dump();
    const next = status < 400 && typeof headers.location === 'string' ? URL.parse(headers.location, url.href) : null;
    if (!next) return missed(status, `answered HTTP ${status}`);
    // The agent's credentials go with the request, so it never leaves the origin.
    if (next.origin !== url.origin || hasUserInfo(next)) {
      return missed(status, `redirects to another origin, ${next.origin}, which is not followed`);
    }
    if (redirects === MAX_REDIRECTS) return missed(status, `redirects more than ${MAX_REDIRECTS} times`);
    return this.#get(request, next, extra, signal, redirects + 1);
  }

  async #read(body: AsyncIterable<Buffer>): Promise<CardResult | Miss> {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of body) {
      chunks.push(chunk);
      if ((size += chunk.length) > this.limits.maxCardBytes) break;
    }
    const text = Buffer.concat(chunks).toString();
    // Each of these steps can take tens of milliseconds over the largest card.
    await makeWay();
    const json = jsonOfCard(text, this.limits);
    await makeWay();
    const card = flatMap(json, readCard);
    if (isRight(card)) return { outcome: 'found', card: card.right };
    await makeWay();
    // A home page may be larger than any card, and the card may still lie beneath it.
    const isMeantAsCard = card.left.type === 'TooLarge' ? /^\s*\{/.test(text) : isCardLike(text, this.limits);
    if (isMeantAsCard) return failed(card.left);
    return missed(200, 'answered with something that is not an agent card in JSON');
  }
}
