import * as t from 'io-ts';
import { matching } from '../../domain/codec.js';

/** An object with these fields, and perhaps others. UiPath leaves an absent one out, or writes it as null. */
export const reply = <R extends t.Props, O extends t.Props>(required: R, optional: O) =>
  t.intersection([t.type(required), t.partial(optional)]);

export const BearerToken = matching('a bearer token', /^[!-~]+$/);

export function refusalOf(status: number | undefined) {
  if (status === 403) return { outcome: 'forbidden' } as const;
  return status === 404 ? ({ outcome: 'missing' } as const) : undefined;
}
