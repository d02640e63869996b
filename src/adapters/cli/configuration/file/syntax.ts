import type { ErrorCode, YAMLError } from 'yaml';
import { Problem } from '../problem.js';

export const CURLY_QUOTES = 'This has curly quotes, as word processors make them. Use straight ones.';
export const ODD_SPACE = 'This has a no-break or other special space, as copied from a page. Use plain spaces.';
export const TOO_DEEP = 'This is nested too deeply.';

export const STARTS_CURLY = /^[“”„‘’‚]/;
/** After a field's name, such a space would make one text of the name and its value. */
export const STARTS_ODDLY = /^(?:[a-z]\w*:)?[\p{Zs}\u200b\ufeff]/u;

const NEEDS_QUOTES = 'Check the indentation, and put quotes around text that has ": " in it.';
const INDENTATION = 'This is not indented like its neighbours, or a bracket before it is not closed.';

/** The parser's own messages quote the file, which may hold a secret. */
const WORDS: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'A backslash in double quotes begins an escape. Write it twice, or use single quotes.',
  BAD_INDENT: INDENTATION,
  BAD_SCALAR_START: "Text that begins with %, @ or ` needs quotes, as in '%ASSETS/Name%'.",
  BLOCK_AS_IMPLICIT_KEY: `A field cannot begin here. ${NEEDS_QUOTES}`,
  BLOCK_IN_FLOW: 'A comma is missing between brackets, or text with ": " in it needs quotes.',
  MISSING_CHAR: 'A quote, comma, dash, colon or space is missing here, or the line is indented wrongly.',
  MULTILINE_IMPLICIT_KEY: 'A field needs a colon and a space after its name.',
  MULTIPLE_DOCS: 'A second document begins here. Put the whole configuration in one.',
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAB_AS_INDENT: 'This is indented with a tab. YAML takes only spaces.',
};

export function syntaxProblem(text: string, { code, pos: [offset] }: YAMLError): Problem {
  const end = text.indexOf('\n', offset);
  const line = text.slice(text.lastIndexOf('\n', offset - 1) + 1, end < 0 ? undefined : end);
  if (line.startsWith('```')) return new Problem(offset, 'This is the fence of a Markdown code block. Remove it.');
  if (/^\s*\/[/*]/.test(line)) return new Problem(offset, 'A comment begins with #, also in JSON here.');
  if (/(?:^ *|[:-])(?! )[\p{Zs}\u200b\ufeff]/u.test(line)) return new Problem(offset, ODD_SPACE);
  if (/(?:^|[ [{])[“„‘]/.test(line)) return new Problem(offset, CURLY_QUOTES);
  return new Problem(offset, WORDS[code] ?? 'This is neither YAML nor JSON. Check the brackets, commas and quotes.');
}
