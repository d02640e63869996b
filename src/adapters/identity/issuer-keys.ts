import { createLocalJWKSet, errors, type CryptoKey, type JSONWebKeySet, type JWSHeaderParameters } from 'jose';
import { messageOf } from '../../application/effects.js';
import type { JsonExchange } from '../../application/ports/json-exchange.js';
import type { Services } from '../../application/services.js';
import { fetchKeySet } from './fetch-key-set.js';
import { Refused } from './verify-jwt.js';

/** The least time between two fetches that an outage causes, and between two that unknown keys cause. */
const PAUSE_MS = 10_000;
/** How long keys outlast their refresh while the issuer cannot be reached. */
const GRACE_MS = 3_600_000;
/** Anyone can send a token that names the issuer, so only this many may wait for it. */
const MAX_WAITING = 5000;

interface Options extends Pick<Services, 'now' | 'log'> {
  readonly keyRefreshMs: number;
  readonly exchange: JsonExchange;
}

/**
 * An issuer's signing keys, fetched when first needed and again as they age. jose's own remote set would fetch for
 * every token while the issuer is down, and refuse them all as soon as its copy was due.
 */
export class IssuerKeys {
  #keys: ReturnType<typeof createLocalJWKSet> | undefined;
  /** When the keys fall due, and when the next fetch may be tried: the same, unless the last one failed. */
  #dueAt = -Infinity;
  #retryAt = -Infinity;
  #soughtAt = -Infinity;
  #fetchedAt = 0;
  #fetching: Promise<void> | undefined;
  #waiting = 0;

  constructor(
    private readonly issuer: string,
    private readonly options: Options,
  ) {}

  /** The key that a token names, and the time after which to ask again. It throws if there is none. */
  async find(header: JWSHeaderParameters): Promise<{ key: CryptoKey; trustedUntil: number }> {
    const { now } = this.options;
    // A clock that has been put back no longer says how old the keys are.
    if (now() < this.#fetchedAt) this.#retryAt = this.#dueAt = Math.min(this.#dueAt, (this.#soughtAt = now()));
    const isDue = now() >= this.#retryAt;
    // Once the issuer is known to be down, those whom the old keys can serve do not wait for each new try.
    if (isDue && this.#isDown && this.#usable) void this.#fetch();
    else if (isDue) await this.#waitForFetch();

    try {
      return await this.#lookUp(header);
    } catch (error) {
      if (!(error instanceof errors.JWKSNoMatchingKey)) throw error;
      // The issuer may have begun to sign with a new key. Anyone can claim so, hence the pause.
      if (this.#fetching) await this.#waitForFetch();
      else if (!isDue && now() >= this.#soughtAt + PAUSE_MS) {
        this.#soughtAt = now();
        await this.#waitForFetch();
      }
      return this.#lookUp(header);
    }
  }

  get #isDown(): boolean {
    return this.#retryAt > this.#dueAt;
  }

  get #usable() {
    return this.options.now() < this.#dueAt + GRACE_MS ? this.#keys : undefined;
  }

  async #lookUp(header: JWSHeaderParameters) {
    const [keys, trustedUntil] = [this.#usable, Math.min(this.#retryAt, this.#dueAt + GRACE_MS)];
    if (!keys) throw new Refused({ type: 'IssuerUnavailable' });
    return { key: await keys(header), trustedUntil };
  }

  async #waitForFetch(): Promise<void> {
    // Past the limit, a request makes do with the keys that there are.
    if (this.#waiting >= MAX_WAITING) return;
    this.#waiting++;
    await this.#fetch();
    this.#waiting--;
  }

  #fetch(): Promise<void> {
    const { exchange, keyRefreshMs, now, log } = this.options;
    return (this.#fetching ??= fetchKeySet(this.issuer, exchange)
      .then((set) => {
        this.#keys = createLocalJWKSet(set as JSONWebKeySet);
        this.#retryAt = this.#dueAt = now() + keyRefreshMs;
      })
      .catch((error: unknown) => {
        this.#retryAt = Math.max(this.#dueAt, now() + Math.min(PAUSE_MS, keyRefreshMs));
        log.warn({ issuer: this.issuer }, `The issuer's keys could not be fetched: ${messageOf(error)}`);
      })
      .finally(() => ([this.#fetching, this.#fetchedAt] = [undefined, now()])));
  }
}
