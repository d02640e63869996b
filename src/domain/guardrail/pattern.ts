import { RE2JS, RE2JSSyntaxException } from 're2js';
import { NOTHING, type Finder, type Finding } from './finder.js';
import { normalise } from './normalise.js';

const MAX_INSTRUCTIONS = 2000;
/** For one instruction on one character, and for compiling one. */
const [STEPS_TO_MATCH, STEPS_TO_COMPILE] = [8, 700];
/** Unicode classes and ranges can take a quarter of a second to compile, so no budget short of a thread's affords them. */
const SLOW_TO_COMPILE = /\\[pP]|\\x\{|[^ -~]/;

export interface Pattern {
  readonly pattern: string;
  readonly ignoreCase?: boolean;
}

const compiled = ({ pattern, ignoreCase }: Pattern) => RE2JS.compile(pattern, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);

/** Completes the sentence "The pattern…". */
export function problemWithPattern(pattern: Pattern): string | undefined {
  if (normalise(pattern.pattern) !== pattern.pattern) {
    return 'has a character that normalised text never has, such as a full-width one or a curly apostrophe or long dash; write its plain form';
  }
  try {
    const regex = compiled(pattern);
    if (regex.programSize() > MAX_INSTRUCTIONS) return `compiles to over ${MAX_INSTRUCTIONS} instructions; repeat less`;
    return regex.test('') ? 'matches an empty text, and so has nothing to find' : undefined;
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    return `is not in RE2's syntax, which has no lookaround or backreferences: ${error.getDescription()}`;
  }
}

/** Unless `locates`, it only says whether there is a match, which takes one pass. */
export function patternFinder(pattern: Pattern, locates: boolean): Finder {
  const toCompile = SLOW_TO_COMPILE.test(pattern.pattern) ? Number.MAX_SAFE_INTEGER : 0;
  let regex: RE2JS | undefined;
  return (text, _, meter) => {
    if (!regex) {
      if (!meter.affords(toCompile)) return NOTHING;
      regex = compiled(pattern);
      meter.affords(regex.programSize() * STEPS_TO_COMPILE);
    }
    const perCharacter = regex.programSize() * STEPS_TO_MATCH;
    if (!meter.affords(text.length * perCharacter) || !regex.test(text)) return NOTHING;
    if (!locates) return [{ kind: 'pattern', start: 0, end: text.length }];

    const findings: Finding[] = [];
    const matcher = regex.matcher(text);
    for (let end = 0; meter.affords((text.length - end) * perCharacter) && matcher.find();) {
      end = matcher.end();
      if (end > matcher.start()) meter.keep(findings, { kind: 'pattern', start: matcher.start(), end });
    }
    return findings;
  };
}
