import { after, digitsOf, END, pattern, START, type Detector } from './detector.js';

/** Each scheme's prefixes and lengths: Visa, Mastercard and Mir, Amex, Diners, JCB, Maestro, Discover, UnionPay, Troy. */
const ISSUED =
  /^(?:4(?:\d{12}|\d{15}|\d{18})|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}(?:\d\d)?|35\d{14,17}|(?:5[06-8]|6\d|8[12])\d{14,17}|9792\d{12})$/;
const AFTER_CARD = after('card|visa|\\bcc|\\bpan\\b');

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const value = Number(digits[digits.length - 1 - place]) * (1 + (place % 2));
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

/** Thirteen digits are far more often a product's bar code than a card. */
function isCard(text: string, before: string): boolean {
  const digits = digitsOf(text);
  return ISSUED.test(digits) && passesLuhn(digits) && (digits.length > 13 || AFTER_CARD.test(before));
}

const GAP = String.raw`(?:\s{1,3}|\s?[-._/]\s?)`;
/** Nor a phone number. After a letter, a plus is a space in a link. */
const NOT_A_FRACTION = String.raw`(?<!(?<![A-Za-z])\+|\d\.)`;

export const CARD_NUMBERS: readonly Detector[] = [
  {
    kind: 'card-number',
    pattern: pattern`(?=\d{4})${START}${NOT_A_FRACTION}(?:\d{13,19}|(\d{4}(?:${GAP}\d{4}){3})(?:${GAP}\d{3})?|\d{4}${GAP}\d{6}${GAP}\d{4,5}|\d{4}(?:${GAP}\d{4}){2}${GAP}\d{1,3})${END}`,
    // Three more digits are the end of a long number, or else the security code.
    accept: ({ match: [whole, sixteen], before }) =>
      isCard(whole, before) || (sixteen !== undefined && isCard(sixteen, before) && [0, sixteen.length]),
    overlaps: true,
  },
  {
    // Grouped in any other way, it has to stand alone: most rows of numbers hold some stretch that passes.
    kind: 'card-number',
    pattern: pattern`(?=\d)${START}(?<!\+|\d[ .-])\d{1,15}([ -])(?:\d{1,15}\1){0,17}\d{1,15}${END}(?![ .-]\d)`,
    accept: ({ match: [whole], before }) => isCard(whole, before),
  },
];

const IBAN_COUNTRIES = {
  15: 'NO',
  16: 'BE',
  18: 'DK FI FK FO GL NL SD',
  19: 'MK SI',
  20: 'AT BA EE KZ LT LU MN XK',
  21: 'CH HR LI LV',
  22: 'BG BH CR DE GB GE IE ME RS VA',
  23: 'AE GI IL IQ OM SO TL',
  24: 'AD CZ ES MD PK RO SA SE SK TN VG',
  25: 'LY PT ST',
  26: 'IS TR',
  27: 'BI DJ FR GR IT MC MR SM',
  28: 'AL AZ BY CY DO GT HN HU LB NI PL SV',
  29: 'BR EG PS QA UA',
  30: 'JO KW MU YE',
  31: 'MT SC',
  32: 'LC',
  33: 'RU',
};
/** For each country, a pattern for as many characters as its IBANs have. */
const IBAN_SHAPES = new Map(
  Object.entries(IBAN_COUNTRIES).flatMap(([length, countries]) => {
    const shape = new RegExp(`^(?:[^a-z0-9]*[a-z0-9]){${length}}${END}`, 'i');
    return countries.split(' ').map((country) => [country, shape] as const);
  }),
);

function passesMod97(iban: string): boolean {
  let rest = 0;
  for (const character of iban.slice(4) + iban.slice(0, 4)) {
    const value = parseInt(character, 36);
    rest = (rest * (value > 9 ? 100 : 10) + value) % 97;
  }
  return rest === 1;
}

export const IBAN: Detector = {
  kind: 'iban',
  pattern: pattern`${START}[A-Za-z]{2} ?\d\d(?:${GAP}?[A-Za-z0-9]){11,30}`,
  accept({ match: [whole] }) {
    const iban = IBAN_SHAPES.get(whole.slice(0, 2).toUpperCase())?.exec(whole)?.[0];
    return iban !== undefined && passesMod97(iban.replace(/[^a-z0-9]/gi, '')) && [0, iban.length];
  },
};
