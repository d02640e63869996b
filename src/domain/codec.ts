import * as t from 'io-ts';

/** JSON Schema keywords that a codec cannot express in its structure. The OpenAPI document reads them from here. */
export type Keywords = Readonly<Record<string, unknown>>;
const keywords = new WeakMap<object, Keywords>();
export const keywordsOf = (codec: object): Keywords | undefined => keywords.get(codec);

/**
 * A single value with a rule. `expectation` completes the sentence "The field must be…", and serves as both the error
 * message and the API's description of the field.
 */
export function scalar<A>(expectation: string, schema: Keywords, read: (input: unknown) => A | undefined) {
  const codec = new t.Type<A, A>(
    expectation,
    (input): input is A => read(input) !== undefined,
    (input, context) => {
      const value = read(input);
      return value === undefined ? t.failure(input, context) : t.success(value);
    },
    t.identity,
  );
  keywords.set(codec, { description: expectation, ...schema });
  return codec;
}

/** Inside a struct, the compiler would otherwise take `A` from the context, as `any`. */
export const matching = <A extends string = string>(expectation: string, pattern: RegExp): t.Type<NoInfer<A>> =>
  scalar(expectation, { type: 'string', pattern: pattern.source }, (input) =>
    typeof input === 'string' && pattern.test(input) ? (input as A) : undefined,
  );

export const integer = (minimum: number, maximum: number) =>
  scalar(`a whole number from ${minimum} to ${maximum}`, { type: 'integer', minimum, maximum }, (input) =>
    typeof input === 'number' && Number.isInteger(input) && input >= minimum && input <= maximum ? input : undefined,
  );

export const oneOf = <const A extends string>(values: readonly A[]) =>
  scalar(`one of ${values.join(', ')}`, { type: 'string', enum: values }, (input) =>
    values.find((value) => value === input),
  );

export const nullable = <C extends t.Mixed>(codec: C) => t.union([codec, t.null], `${codec.name}, or null`);

export function listOf<C extends t.Mixed>(item: C, maxItems = 1000) {
  const list = t.readonlyArray(item, `a list of up to ${maxItems} entries`);
  const codec = new t.ReadonlyArrayType<C, readonly t.TypeOf<C>[]>(
    list.name,
    list.is,
    (input, context) =>
      Array.isArray(input) && input.length > maxItems ? t.failure(input, context) : list.validate(input, context),
    t.identity,
    item,
  );
  keywords.set(codec, { maxItems });
  return codec;
}

type Fields<R extends t.Props, O extends t.Props> = { readonly [K in keyof R]: t.TypeOf<R[K]> } & {
  readonly [K in keyof O]?: t.TypeOf<O[K]>;
};

// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- it is a set of no fields that is meant
type NoFields = {};

export const UNKNOWN_FIELD = 'unknown field';

/** An object that refuses fields it does not know. io-ts's own codecs keep or strip them, which hides typing errors. */
export class Struct<R extends t.Props, O extends t.Props> extends t.Type<Fields<R, O>> {
  constructor(
    readonly required: R,
    readonly optional: O,
  ) {
    const present = (input: object) => Object.entries(optional).filter(([name]) => Object.hasOwn(input, name));
    const codecFor = (input: object): t.Mixed => t.type({ ...required, ...Object.fromEntries(present(input)) });
    super(
      'an object',
      (input): input is Fields<R, O> => t.UnknownRecord.is(input) && codecFor(input).is(input),
      (input, context) => {
        if (!t.UnknownRecord.is(input)) return t.failure(input, context);
        const stranger = Object.keys(input).find(
          (key) => !Object.hasOwn(required, key) && !Object.hasOwn(optional, key),
        );
        if (stranger === undefined) return codecFor(input).validate(input, context);
        return t.failure(input, t.appendContext(context, stranger, t.unknown, undefined), UNKNOWN_FIELD);
      },
      t.identity,
    );
  }
}

export function struct<R extends t.Props>(required: R): Struct<R, NoFields>;
export function struct<R extends t.Props, O extends t.Props>(required: R, optional: O): Struct<R, O>;
export function struct(required: t.Props, optional: t.Props = {}) {
  return new Struct(required, optional);
}
