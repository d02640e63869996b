import type { Detector } from './detector.js';

export const AT = String.raw`@|%40| ?[\[(]at[\])] ?`;
const DOT = String.raw`(?:\.| ?[\[(]dot[\])] ?)`;
const FILE_ENDING = /\.(?:png|jpe?g|gif|svg|webp|js|ts|css|json|service)$/i;
const HAS_DOMAIN = /(?:\.|dot[\])] ?)(?:xn--.+|\p{L}{2,})$/iu;
/** A package's version, an image's scale, or a time of day. */
const NO_HOST = /^@(?:v?\d+\.\d+\.\d|\dx\.|\d\d?\.[ap]m$)/i;
/** In scripts that put no space before an address, the sentence that leads up to it. */
const SENTENCE = /^.*[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}](?=[a-z0-9])/iu;

/** It starts from the @ and looks back, since a search for the name first would try every word. */
export const EMAIL: Detector = {
  kind: 'email',
  pattern: new RegExp(
    String.raw`(${AT})(?<=([\p{L}\p{N}](?:[\p{L}\p{N}_%+'-]|${DOT}){0,63})\1)(?:[\p{L}\p{N}-]{1,63}${DOT}){1,8}(?:xn--[a-z0-9-]{2,59}|[a-z]{2,24}|\p{L}{2,24})`,
    'giu',
  ),
  accept({ match: { 0: tail, 2: lead = '', index, input } }) {
    // The letter of `\n` stays, or a text that holds JSON would no longer parse.
    const isEscaped = input[index - lead.length - 1] === '\\' && /^[nrt]./.test(lead);
    const [name, host] = [lead.slice(Number(isEscaped)).replace(SENTENCE, ''), tail.replace(FILE_ENDING, '')];
    return name !== 'git' && HAS_DOMAIN.test(host) && !NO_HOST.test(host) && [-name.length, host.length];
  },
};
