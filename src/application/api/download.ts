import * as t from 'io-ts';
import type { Failure } from '../../domain/failure.js';

/** Resolves once the text is on its way, and to false if the reader has gone. */
export type Write = (text: string) => Promise<boolean>;

/** A reply that is too long to hold, and so is written piece by piece. */
export interface Download {
  readonly mediaType: string;
  readonly fileName: string;
  readonly writeTo: (write: Write) => Promise<Failure | undefined>;
}

/** What a route has for its reply in place of a codec of JSON. */
export class DownloadOf extends t.Type<Download> {
  constructor(readonly mediaTypes: readonly string[]) {
    const is = (input: unknown): input is Download => t.UnknownRecord.is(input) && 'writeTo' in input;
    super('a file', is, (input, context) => (is(input) ? t.success(input) : t.failure(input, context)), t.identity);
  }
}
