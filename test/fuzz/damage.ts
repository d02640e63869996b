import fc from 'fast-check';

/** Texts that parsers, stores and prototypes are known to trip over. None names a host. */
export const AWKWARD = [
  ...['', ' ', '\0', 'a\0b', '\ud800', '\ufeff', '\r\n', '\u202e', 'İß\u0301', '😀', 'x'.repeat(300)],
  ...['__proto__', 'constructor', 'toString', 'length', "'; --", '%', '%zz', '_', '\\', '"', '$&', '(', '[', '*', '..'],
  ...['0', '-1', '1.5', '1e309', '2147483648', '9007199254740993', '9'.repeat(40), 'NaN', 'true', 'null', '****'],
  ...['0000-01-01', '0001-01-01T00:00:00+23:59', '1969-12-31', '2030-02-30', '9999-12-31T23:59:59-23:59'],
  ...['+275760-09-13T00:00:00Z', '%ASSETS/Key%', '%ASSETS/', 'W10', 'e30', 'bnVsbA', 'AA'],
];

export const awkwardText = fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: 'binary', maxLength: 12 }));

export const anyValue = fc.oneof(
  awkwardText,
  fc.constantFrom(null, true, 0, -1, 0.5, 2 ** 31, 2 ** 53, 1e308, [], {}, [null], [[]], [{}], { toString: null }),
  fc.jsonValue({ maxDepth: 2 }),
);

const pathsIn = (value, path = []) => [
  path,
  ...(typeof value === 'object' && value ? Object.keys(value) : []).flatMap((key) =>
    pathsIn(value[key], [...path, key]),
  ),
];

function changed(value, [key, ...rest], change) {
  if (key === undefined) return change(value);
  const member = changed(value[key], rest, change);
  return Array.isArray(value) ? value.with(Number(key), member) : { ...value, [key]: member };
}

const change = fc.oneof(
  anyValue.map((other) => () => other),
  fc.constantFrom(
    () => undefined,
    (old) => [old, old],
  ),
  fc.tuple(awkwardText, anyValue).map(([key, other]) => (old) => ({ ...old, [key]: other })),
);

/** One of these sound documents, with a few of its values dropped, doubled, added to or replaced. */
export const damaged = (...samples) =>
  fc
    .tuple(fc.constantFrom(...samples), fc.array(fc.tuple(fc.noBias(fc.nat()), change), { maxLength: 3 }))
    .map(([sample, changes]) =>
      changes.reduce((value, [at, how]) => {
        const paths = pathsIn(value);
        return JSON.parse(JSON.stringify(changed(value, paths[at % paths.length], how)) ?? 'null');
      }, sample),
    );

const SCRAPS = [...'{}[]":,\\\n\r\t -#&*!|>\'', 'null', '\\u', '\\ud800', '1e999', '\0', '\ufeff', 'é'];

/** One of these texts, with a few stretches cut out or written over. */
export const scratched = (texts) =>
  fc
    .tuple(texts, fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(6), fc.constantFrom('', ...SCRAPS)), { maxLength: 3 }))
    .map(([whole, edits]) =>
      edits.reduce((text, [at, length, scrap]) => {
        const from = at % (text.length + 1);
        return text.slice(0, from) + scrap + text.slice(from + length);
      }, whole),
    );

export const asJson = (values) => values.map((value) => JSON.stringify(value));

/** Undefined for what is not JSON. */
export function parsed(text) {
  try {
    return JSON.parse(String(Buffer.from(text)).replace(/^\ufeff/, ''));
  } catch {
    return undefined;
  }
}
