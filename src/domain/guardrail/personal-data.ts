import ipaddr from 'ipaddr.js';
import { CARD_NUMBERS, IBAN } from './bank-numbers.js';
import { after, AFTER_REFERENCE, detect, END, IN_CODE, pattern, START, type Detector } from './detector.js';
import { AT, EMAIL } from './email.js';
import { NOTHING, replaced, type Finder } from './finder.js';
import { PHONE_NUMBERS } from './phone-numbers.js';

const UUID: Detector = { kind: 'uuid', pattern: /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi };

const AFTER_VERSION =
  /(?:(?<!con|di)version|\bv(?:er)?|\brelease|\bbuild|firmware|\brev(?:ision)?|\bsection|\bclause|\bchapter|\bparagraph|\bup(?:grad|dat)e[ds]?(?!:)|\bdowngraded?|\bbump(?:ed)?)(?:[\s_:="-]|\.\s|\b(?:is|was|to|from|number)\b|\d+(?:\.\d+){1,3}\s){0,8}$|==$/i;
const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;

const IP_ADDRESSES: readonly Detector[] = [
  {
    kind: 'ip-address',
    pattern: pattern`(?=\d)${START}(?<!\d\.)${OCTET}(?:\.${OCTET}){3}${END}(?!\.\d)`,
    accept: ({ match: [whole], before }) => !AFTER_VERSION.test(before) && !/^\d\.\d?\d\.\d?\d\.0$/.test(whole),
  },
  {
    kind: 'ip-address',
    pattern: pattern`${START}[0-9A-Fa-f]{4}(?::{1,2}[0-9A-Fa-f]{1,4}){1,7}(?:::)?${END}`,
    accept: ({ match: [whole] }) => /\d/.test(whole) && ipaddr.IPv6.isValid(whole),
  },
];

const AFTER_SSN = after(String.raw`ssn(?:s?(?![a-z])|n[uo])|social.?sec|\bss ?#|\bsocial\b(?! media)`);

const SSN: Detector = {
  kind: 'us-ssn',
  pattern: pattern`(?=\d)${START}(?<!\d[-.])(?!000|666|9)\d{3}( - |[-. ]?)(?!00)\d\d\1(?!0000)\d{4}${END}(?![-.]\d)`,
  accept: ({ match: [, gap], before }) =>
    AFTER_SSN.test(before) ||
    (gap !== '' && !AFTER_REFERENCE.test(before) && !IN_CODE.test(before) && !(gap === ' ' && /\d $/.test(before))),
};

/** Surest first. What one finds is hidden from the rest, so that part of an IBAN is not taken for a card or a phone. */
const NUMBERS = [UUID, IBAN, ...CARD_NUMBERS, ...IP_ADDRESSES, SSN, ...PHONE_NUMBERS];

/** Most short messages have nothing that could be one. */
const MAY_HAVE_NUMBER = /\d(?:\D{0,4}\d){3}|[\da-f]{4}:|[a-z]{2} ?\d\d ?[a-z]{4}/i;
const MAY_HAVE_EMAIL = new RegExp(AT, 'i');

export function personalDataFinder(entities: readonly string[]): Finder {
  const detectors = NUMBERS.slice(0, NUMBERS.findLastIndex(({ kind }) => entities.includes(kind)) + 1);
  const wantsEmail = entities.includes(EMAIL.kind);
  return (text, key, meter) => {
    let findings = wantsEmail && MAY_HAVE_EMAIL.test(text) ? detect(EMAIL, text, key, meter) : NOTHING;
    if (!MAY_HAVE_NUMBER.test(text)) return findings;
    let rest = text;
    for (const detector of detectors) {
      const found = detect(detector, rest, key, meter);
      if (found.length === 0) continue;
      if (entities.includes(detector.kind)) findings = [...findings, ...found];
      rest = replaced(rest, found, ({ start, end }) => '|'.repeat(end - start));
    }
    return findings;
  };
}
