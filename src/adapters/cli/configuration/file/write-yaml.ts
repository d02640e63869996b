import { Document, visit } from 'yaml';
import { UNPRINTABLE } from '../../../../domain/names.js';
import { escaped } from '../../text.js';
import { STARTS_CURLY, STARTS_ODDLY } from './syntax.js';

const isOdd = (text: string): boolean =>
  STARTS_CURLY.test(text) ||
  STARTS_ODDLY.test(text) ||
  /^\s/.test(text) ||
  text.replaceAll('\n', '').search(UNPRINTABLE) >= 0;

/** YAML that reads back the same, also with a reader that takes `no` for false, and that cannot command a terminal. */
export function toYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false, compat: 'yaml-1.1' });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'string' && isOdd(node.value)) node.type = 'QUOTE_DOUBLE';
    },
  });
  return escaped(document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }));
}
