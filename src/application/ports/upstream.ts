import type { Failure } from '../../domain/failure.js';
import type { Timeouts } from '../../domain/limits.js';

/** Header names in lower case. */
export type HeaderMap = Readonly<Record<string, string | string[] | undefined>>;

/** Names and values in turn. */
export type HeaderList = string[];

/** Where an agent's calls go. */
export interface Target {
  /** `organization/tenant`, which decides the private addresses that may be dialled. */
  readonly tenant: string;
  readonly origin: string;
  /** With the query. */
  readonly path: string;
  readonly timeouts: Timeouts;
}

/** Hears `head`, any number of `chunk`s and then `end`, unless `fail` cuts that short. */
export interface ReplyReceiver {
  head(status: number, headers: HeaderMap): void;
  chunk(bytes: Buffer): void;
  end(): void;
  fail(failure: Failure): void;
}

export interface Exchange {
  pause(): void;
  resume(): void;
  /** After this the receiver hears nothing more. */
  abort(): void;
}

export interface Upstream {
  /** Posts the body once at most, following no redirect. It may empty `body` as it sends. */
  send(target: Target, headers: HeaderList, body: Buffer[], receiver: ReplyReceiver): Exchange;
}
