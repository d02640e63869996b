import type { Buffer } from 'node:buffer';
import { map, type Either } from 'fp-ts/lib/Either.js';
import type { Failure } from '../failure.js';
import { isObject, parseJson } from '../json/parse.js';
import { anything, array, object } from '../json/positions.js';
import { JsonScanner } from '../json/scanner.js';
import { Verbatim } from '../json/verbatim.js';
import type { JsonLimits } from '../limits.js';

/** Beside its data and metadata. These have to be built, which nothing can interrupt. */
const MAX_BUILT_VALUES = 100_000;

const opaque = anything('opaque');
const MESSAGE = object({ metadata: opaque, parts: array(object({ data: opaque, metadata: opaque })) });
const REQUEST = object({ params: object({ message: MESSAGE, metadata: opaque }) });

/** A number that a double may not hold. It does no harm to find one inside a string. */
export const hasLongNumber = (json: string): boolean => /[:,[]\s*-?(?:[\d.]{16}|[\d.]+e[+-]?\d{3})/i.test(json);

/** Parses a message, or a request with one, that is known to be JSON. Its data and metadata are kept verbatim. */
export class MessageParser {
  readonly #scanner: JsonScanner<'opaque'>;
  /** Where each of those begins and ends. */
  readonly #cuts: number[] = [];
  #scanned = 0;

  constructor(
    private readonly bytes: Buffer,
    private readonly form: 'request' | 'message',
    private readonly limits: JsonLimits,
  ) {
    const cut = (_: 'opaque', at: number) => this.#cuts.push(this.#scanned + at);
    const watcher = { scalar: () => undefined, open: cut, close: cut };
    this.#scanner = new JsonScanner(form === 'request' ? REQUEST : MESSAGE, watcher, {
      ...limits,
      maxJsonDepth: Infinity,
    });
  }

  /** Goes through so many more bytes, and says whether any are left. */
  scan(count: number): boolean {
    this.#scanner.write(this.bytes.subarray(this.#scanned, this.#scanned + count));
    return (this.#scanned += count) < this.bytes.length;
  }

  /** `isNew` is false for what has been stored, which no limit may keep from being read. */
  parse(isNew: boolean): Either<Failure, unknown> {
    const edges = [0, ...this.#cuts, this.bytes.length];
    const between = (index: number) => this.bytes.toString('utf8', edges[index], edges[index + 1]);
    // Each cut is replaced by a list that holds its number.
    const rest = edges
      .slice(1)
      .map((_, index) => (index % 2 === 0 ? between(index) : `[${index}]`))
      .join('');
    const putBack = (holder: unknown, name: string) => {
      const stand = isObject(holder) ? holder[name] : undefined;
      if (Array.isArray(stand)) Object.assign(holder as object, { [name]: new Verbatim(between(stand[0] as number)) });
    };
    const limits = isNew
      ? { ...this.limits, maxJsonValues: MAX_BUILT_VALUES }
      : { ...this.limits, maxJsonValues: Infinity, maxJsonDepth: Infinity };
    return map((parsed: unknown) => {
      const params = isObject(parsed) ? parsed.params : undefined;
      const message = this.form === 'message' ? parsed : isObject(params) && params.message;
      const parts: unknown[] = isObject(message) && Array.isArray(message.parts) ? message.parts : [];
      for (const holder of [message, ...parts]) putBack(holder, 'metadata');
      for (const part of parts) putBack(part, 'data');
      return parsed;
    })(parseJson(rest, limits));
  }
}
