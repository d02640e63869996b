import { detect, pattern, START, type Detector } from './detector.js';
import type { Finder } from './finder.js';

/** Not inside a longer token, which also keeps a long one from being tried at each of its hyphens. */
const ALONE = String.raw`${START}(?<![_-])`;

/** AWS, GitHub, GitLab, OpenAI and Anthropic, Stripe, Slack, Google, SendGrid, npm, Hugging Face, Vault, Gatehouse. */
const PREFIXED = [
  String.raw`(?:AKIA|ASIA)[A-Z0-9]{16}`,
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

const AFTER_NAME =
  /(?:(?:api|access|secret|account|subscription)[ _-]?key|secret|(?:api|access|auth|refresh)[ _-]?token|password)\\?["']?(?: ?[:=]| is:?) *\\?["']?$|\bbearer $/i;

const DETECTORS: readonly Detector[] = [
  {
    kind: 'private-key',
    // Without an end line, all the rest may be the key.
    pattern: /-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[^]*?(?:END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{0,5}|$)/g,
  },
  { kind: 'jwt', pattern: pattern`(?=ey)${ALONE}ey[JA][\w-]{8}[\w-]*\.[\w-]*\.[\w-]*(?:\.[\w-]+){0,2}` },
  { kind: 'api-key', pattern: pattern`${START}(?:${PREFIXED})[\w-]*` },
  {
    // A key of no known form counts if it is called one.
    kind: 'api-key',
    pattern: /(?<![^\s:="'])[\w+/.~-]{16}[\w+/.~-]*={0,2}/g,
    accept: ({ match: [whole], before }) =>
      AFTER_NAME.test(before) && /\d/.test(whole) && /[a-z]/i.test(whole) && !whole.startsWith('eyJ'),
  },
];

export function secretFinder(entities: readonly string[]): Finder {
  const detectors = DETECTORS.filter(({ kind }) => entities.includes(kind));
  return (text, key, meter) => detectors.flatMap((detector) => detect(detector, text, key, meter));
}
