import { faultOfType, type File } from './files.js';
import type { Finder, Finding } from './finder.js';
import type { Action, LocalGuardrail } from './guardrail.js';
import { secretFinder } from './secrets.js';
import { wordFinder } from './words.js';

/** A guardrail that is ready to run. It looks either at text, or at the request's size and files. */
export interface Rule {
  readonly name: string;
  readonly action: Action;
  readonly find?: Finder;
  readonly weigh?: (bytes: number, files: readonly File[]) => (string | false | undefined)[];
}

/** The libraries for phone numbers and patterns are loaded only once an agent needs them. */
async function checkOf(guardrail: LocalGuardrail): Promise<Pick<Rule, 'find' | 'weigh'>> {
  switch (guardrail.check) {
    case 'pii':
      return { find: (await import('./personal-data.js')).personalDataFinder(guardrail.entities) };
    case 'secrets':
      return { find: secretFinder(guardrail.entities) };
    case 'words':
      return { find: wordFinder(guardrail.words) };
    case 'regex':
      return { find: (await import('./pattern.js')).patternFinder(guardrail, guardrail.action === 'redact') };
    case 'size': {
      const { maxBytes = Infinity, maxFileBytes = Infinity, maxFiles = Infinity } = guardrail;
      return {
        weigh: (bytes, files) => [
          bytes > maxBytes && 'request-size',
          files.some((file) => (file.bytes?.length ?? 0) > maxFileBytes) && 'file-size',
          files.length > maxFiles && 'file-count',
        ],
      };
    }
    case 'file-type':
      return { weigh: (_, files) => files.map((file) => faultOfType(file, guardrail.allow)) };
  }
}

export const compile = (guardrails: readonly LocalGuardrail[]): Promise<Rule[]> =>
  Promise.all(guardrails.map(async (each) => ({ name: each.name, action: each.action, ...(await checkOf(each)) })));

/** Removes the texts that a hook has named. `unseen` is left holding those that the request does not have. */
export function quotedRule(name: string, quotes: readonly string[], unseen: Set<string>): Rule {
  const find: Finder = (text, _, meter) => {
    const findings: Finding[] = [];
    for (const quote of quotes) {
      if (!meter.affords(text.length + 1)) break;
      for (let start = text.indexOf(quote); start >= 0; start = text.indexOf(quote, start + quote.length)) {
        meter.keep(findings, { kind: 'flagged', start, end: start + quote.length });
        unseen.delete(quote);
      }
    }
    return findings;
  };
  return { name, action: 'redact', find };
}
