import type * as t from 'io-ts';
import { useSyncExternalStore } from 'react';
import { GATEWAY } from './gateway.js';

/** A value that outlasts a reload, and that components can follow. Where storage is denied, it lasts for the page. */
export class Stored<A> {
  #value: A | undefined;
  readonly #key: string;
  readonly #listeners = new Set<() => void>();

  constructor(
    private readonly area: 'sessionStorage' | 'localStorage',
    name: string,
    codec: Pick<t.Type<A>, 'is'>,
  ) {
    // Two gateways may share an origin, under different paths.
    this.#key = `gatehouse ${GATEWAY.pathname} ${name}`;
    try {
      const found: unknown = JSON.parse(window[area].getItem(this.#key) ?? 'null');
      if (codec.is(found)) this.#value = found;
    } catch {
      this.#value = undefined;
    }
  }

  readonly get = (): A | undefined => this.#value;

  set(value: A | undefined): void {
    this.#value = value;
    try {
      if (value === undefined) window[this.area].removeItem(this.#key);
      else window[this.area].setItem(this.#key, JSON.stringify(value));
    } catch {
      // It is still held in memory.
    }
    for (const listener of this.#listeners) listener();
  }

  /** Gives the value once. */
  take(): A | undefined {
    const value = this.#value;
    this.set(undefined);
    return value;
  }

  readonly subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };
}

export const useStored = <A>(stored: Stored<A>): A | undefined => useSyncExternalStore(stored.subscribe, stored.get);
