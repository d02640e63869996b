import { detect, pattern, START, type Detector } from './detector.js';
import type { Finder } from './finder.js';

/** Not inside a longer token, which also keeps a long one from being tried at each of its hyphens. */
const ALONE = String.raw`${START}(?<![_-])`;

/** AWS, GitHub, GitLab, OpenAI and Anthropic, Stripe, Slack, Google, SendGrid, npm, Hugging Face, Vault, Gatehouse. */
const PREFIXED = [
  String.raw`(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Z0-9])`,
  String.raw`gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{30}`,
  String.raw`glpat-[\w-]{20}`,
  String.raw`sk-(?=[\w-]{0,40}[A-Z]|[a-z0-9]{20})[\w-]{20}`,
  String.raw`[sr]k_(?:live|test)_[A-Za-z0-9]{16}|whsec_[A-Za-z0-9]{24}`,
  String.raw`xox[abeprs]-\d[\w-]{10}|xapp-\d[\w-]{10}`,
  String.raw`AIza[\w-]{35}|ya29\.[\w-]{20}|GOCSPX-[\w-]{20}`,
  String.raw`SG\.[\w-]{22}\.[\w-]{20}`,
  String.raw`npm_[A-Za-z0-9]{36}`,
  String.raw`hf_[A-Za-z0-9]{30}`,
  String.raw`hv[sb]\.[\w-]{24}`,
  String.raw`gt[a-z]_[\w-]{32}`,
].join('|');

const NAME = String.raw`(?:(?:api|access|secret|account|subscription)[ _-]?key|secret|(?:api|access|auth|refresh)[ _-]?token|password)`;
/** Spaces, quotes that may be escaped, and Markdown's marks. */
const TRIM = String.raw`[\s\\"'\x60*]*`;
/** As in a setting, a sentence, an XML element, a flag or a header. */
const AFTER_NAME = new RegExp(String.raw`(?:${NAME}${TRIM}(?::=|=>|[:=>]|\bis:?)|--${NAME} |\bbearer )${TRIM}$`, 'i');
/** A password's symbols count, or the rest of one would be left behind. */
const IN_SECRET = String.raw`[\w+/.~!@#$%^*?-]`;
const JWT = String.raw`ey[JA][\w-]{8}[\w-]*\.[\w-]*\.[\w-]*(?:\.[\w-]+){0,2}`;
const IS_JWT = new RegExp(`^${JWT}`);

const DETECTORS: readonly Detector[] = [
  {
    kind: 'private-key',
    // Without an end line, all the rest may be the key.
    pattern: /-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[^]*?(?:END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{0,5}|$)/g,
  },
  { kind: 'jwt', pattern: pattern`(?=ey)${ALONE}${JWT}` },
  { kind: 'api-key', pattern: pattern`${START}(?:${PREFIXED})[\w-]*` },
  {
    // A key of no known form counts if it is called one.
    kind: 'api-key',
    pattern: pattern`(?<![^\s:="'\x60>])(?![$%])${IN_SECRET}{16}${IN_SECRET}*={0,2}`,
    accept: ({ match: [whole], before }) =>
      AFTER_NAME.test(before) && /\d/.test(whole) && /[a-z]/i.test(whole) && !IS_JWT.test(whole),
  },
];

export function secretFinder(entities: readonly string[]): Finder {
  const detectors = DETECTORS.filter(({ kind }) => entities.includes(kind));
  return (text, key, meter) => detectors.flatMap((detector) => detect(detector, text, key, meter));
}
