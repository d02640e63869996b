import { isPossiblePhoneNumber } from 'libphonenumber-js/min';
import { after, AFTER_REFERENCE, digitsOf, END, IN_CODE, pattern, START, type Detector } from './detector.js';

const STEPS_TO_PARSE = 5000;
const AFTER_PHONE = after(
  String.raw`(?:(?<!\bi|micro|head|ear|smart)phone|(?<!auto)mobile?(?!e)|\bcell(?!ar))(?![ _]?(?:count|users|sales)\b)|\btel(?:\b|_|[eé]f)|\bfax|whatsapp|\bsms|hotline|landline|\bdial\b|\b(?:call|ring|text|reach|contact)(?: (?:me|us|him|her|them)\b| ?(?:on|at)\b| *$|(?<!text)[: ]*$)|\b(?:my|his|her) number`,
);
const DATE = /^(?:\d{4}([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2(?:\d\d|\d{4}))(?![\d./-])/;

const isReference = (before: string): boolean =>
  AFTER_REFERENCE.test(before) || (IN_CODE.test(before) && !AFTER_PHONE.test(before));

/** Groups of digits, of which one may be in brackets. */
const GROUPS = String.raw`(?:(?:\)? ?[-./ ] ?\(?|[()])?\d){6,16}`;
/** Neither end goes on into a longer number. A comma is no part of one: it parts the cells of a CSV file. */
const BEGINS = String.raw`${START}(?<!\d[-./]|[$€£+])`;
const ENDS = String.raw`(?![A-Za-wyz0-9]|[-./:]\d)`;

/** With a country code, whose numbers have known lengths. Whatever number follows it is left out. */
const INTERNATIONAL: Detector = {
  kind: 'phone',
  pattern: pattern`(?:(?<![0-9+]|UTC|GMT)\+ ?\(?|${BEGINS}(?<!\d |[A-Za-z]-|#)00(?=[1-9]\d{0,2}[ (-]))[1-9]${GROUPS}${END}`,
  accept({ match: [whole], meter }) {
    if (/^\+ ?\d+\.\d+$/.test(whole) && !/^\+\d{1,3}\.\d{9,}$/.test(whole)) return false;
    for (let text = whole; digitsOf(text).length >= 8; text = text.replace(/\D*\d+$/, '')) {
      if (!meter.affords(STEPS_TO_PARSE)) break;
      if (isPossiblePhoneNumber(`+${digitsOf(text.replace('(0)', '')).replace(/^00/, '')}`)) return [0, text.length];
    }
    return false;
  },
};

const NORTH_AMERICAN: Detector = {
  kind: 'phone',
  pattern: pattern`(?=[(\d])(?:${BEGINS}|(?<=-\d{4}\/))(?:1[-. ]?)?(?:\([2-9]\d\d\)[- ]?\d{3} ?[-. ]? ?|[2-9]\d\d ?[-. ] ?\d{3} ?[-. ] ?|[2-9]\d\d\/\d{3}-)\d{4}(?:${ENDS}|(?=\/\d{3}-))`,
  accept: ({ before }) => !isReference(before),
};

/** Most other countries write a zero first, and then the rest in groups. */
const WITH_TRUNK_ZERO: Detector = {
  kind: 'phone',
  pattern: pattern`(?=[(0])${BEGINS}(?<!\d )\(?0[1-9]\d{0,3}(?:\) ?|[-./ ])\d{2,8}(?:[-. ]\d{2,6}){0,3}${ENDS}`,
  accept({ match: [whole], before }) {
    const { length } = digitsOf(whole);
    return length >= 10 && length <= 12 && !DATE.test(whole) && !isReference(before);
  },
};

/** Any other shape needs a word that says what it is. */
const NAMED: Detector = {
  kind: 'phone',
  pattern: pattern`(?=[(\d])${BEGINS}(?<!\d )\(?\d${GROUPS}${ENDS}`,
  accept: ({ match: [whole], before }) =>
    digitsOf(whole).length <= 13 && AFTER_PHONE.test(before) && !DATE.test(whole) && !isReference(before),
};

export const PHONE_NUMBERS = [INTERNATIONAL, NORTH_AMERICAN, WITH_TRUNK_ZERO, NAMED];
