export const MASK = '****';

/** A secret in the clear. However it is printed or serialised it shows a mask, so using it takes a call to `reveal`. */
export class Secret {
  readonly #value: string;

  constructor(value: string) {
    this.#value = value;
  }

  reveal(): string {
    return this.#value;
  }

  toString(): string {
    return MASK;
  }

  toJSON(): string {
    return MASK;
  }
}

/** What an event holds in place of a value that is sealed beside the log. */
export interface Sealed {
  readonly id: string;
  /** SHA-256 of the stored bytes, which ties the value into the hash chain without revealing it. */
  readonly hash: string;
  /** The key that it is sealed with; null for a value that is no secret, and is kept in the clear. */
  readonly keyId: string | null;
}

export const isSealed = (value: object): value is Sealed => 'keyId' in value && 'hash' in value && 'id' in value;
