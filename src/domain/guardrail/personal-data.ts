import ipaddr from 'ipaddr.js';
import { CARD_NUMBERS, IBAN } from './bank-numbers.js';
import { after, AFTER_REFERENCE, detect, END, pattern, START, type Detector } from './detector.js';
import { NOTHING, replaced, type Finder } from './finder.js';
import { PHONE_NUMBERS } from './phone-numbers.js';

const AT = String.raw`@|%40| ?[\[(]at[\])] ?`;
const DOT = String.raw`(?:\.| ?[\[(]dot[\])] ?)`;
const FILE_ENDING = /\.(?:png|jpe?g|gif|svg|webp|js|ts|css|json|service)$/i;

/** It starts from the @ and looks back, since a search for the name first would try every word. */
const EMAIL: Detector = {
  kind: 'email',
  pattern: new RegExp(
    String.raw`(${AT})(?<=([\p{L}\p{N}](?:[\p{L}\p{N}_%+'-]|${DOT}){0,63})\1)(?:[\p{L}\p{N}-]{1,63}${DOT}){1,8}(?:xn--[a-z0-9-]{2,59}|[a-z]{2,24}|\p{L}{2,24})`,
    'giu',
  ),
  accept: ({ match: [rest, , name = ''] }) => name !== 'git' && !FILE_ENDING.test(rest) && [-name.length, rest.length],
};

const UUID: Detector = { kind: 'uuid', pattern: /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi };

const AFTER_VERSION =
  /(?:version|\bv(?:er)?|\brelease|\bbuild|firmware|\brev(?:ision)?|\bsection|\bclause|\bchapter|\bparagraph|\bup(?:grad|dat)e[ds]?|\bdowngraded?|\bbump(?:ed)?)(?:[\s_:="-]|\.\s|\b(?:is|was|to|from|number)\b|\d+(?:\.\d+){1,3}\s){0,8}$|==$/i;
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

const AFTER_SSN = after(String.raw`ssn|social.?sec|\bss ?#|\bsocial\b`);

const SSN: Detector = {
  kind: 'us-ssn',
  pattern: pattern`(?=\d)${START}(?<!\d[-.]|[A-Za-z]-)(?!000|666|9)\d{3}( - |[-. ]?)(?!00)\d\d\1(?!0000)\d{4}${END}(?![-.]\d)`,
  accept: ({ match: [, gap], before }) =>
    AFTER_SSN.test(before) || (gap !== '' && !AFTER_REFERENCE.test(before) && !/\d $/.test(before)),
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
