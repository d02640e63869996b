import type { Failure } from '../../domain/failure.js';
import type { Timeouts } from '../../domain/limits.js';
import type { RelayId } from '../../domain/names.js';

/** Header names in lower case. */
export type HeaderMap = Readonly<Record<string, string | string[] | undefined>>;

/** Names and values in turn. */
export type HeaderList = string[];

/** Where an agent's calls go. */
export interface Target {
  /** `organization/tenant`, which decides the private addresses that may be dialled. */
  readonly tenant: string;
  readonly origin: string;
  /** With one, the origin is an address in that relay's network, and must never be dialled from here. */
  readonly relayId: RelayId | null;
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
