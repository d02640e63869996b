import { isAlias, isMap, isSeq, parseDocument } from 'yaml';
import type { Alias, LineCounter, ParsedNode, Scalar, YAMLMap, YAMLSeq } from 'yaml';
import { Problem } from '../problem.js';
import { CURLY_QUOTES, ODD_SPACE, STARTS_CURLY, STARTS_ODDLY, syntaxProblem, TOO_DEEP } from './syntax.js';

/** Of a file, also with each alias written out. */
export const MAX_CHARACTERS = 64 * 1024 * 1024;
const MAX_DEPTH = 128;
/** What a value counts beside its text, so that a great many empty ones reach the limit too. */
const WEIGHT_OF_A_VALUE = 4;

/** A file's content, with aliases and merges followed, and with the place of everything in it. */
export type Tree = { readonly offset: number; readonly size: number } & (
  | { readonly fields: ReadonlyMap<string, Field> }
  | { readonly items: readonly Tree[] }
  | { readonly text: string; readonly value: unknown }
);

interface Field {
  /** Of its name. */
  readonly offset: number;
  readonly tree: Tree;
}

const total = (trees: readonly Tree[]): number => trees.reduce((sum, { size }) => sum + size, WEIGHT_OF_A_VALUE);

/** The library's own search for anchors and for repeated keys is quadratic, and it limits aliases by number, not size. */
class Builder {
  readonly #anchors = new Map<string, Tree>();

  build(node: ParsedNode | null, near: number, depth: number): Tree {
    if (node === null) return { offset: near, size: WEIGHT_OF_A_VALUE, text: '', value: null };
    if (isAlias(node)) return this.#alias(node);
    const [offset] = node.range;
    if (depth > MAX_DEPTH) throw new Problem(offset, TOO_DEEP);
    if (node.tag && node.tag !== 'tag:yaml.org,2002:str') {
      throw new Problem(
        offset,
        'Tags are not read. For a variable write {env: NAME}, and quote text that begins with !.',
      );
    }
    const tree = isMap(node) ? this.#map(node, depth) : isSeq(node) ? this.#list(node, depth) : scalarTree(node);
    if (tree.size > MAX_CHARACTERS) {
      throw new Problem(
        offset,
        `With its aliases written out, this is over the limit of ${MAX_CHARACTERS} characters.`,
      );
    }
    if (node.anchor) this.#anchors.set(node.anchor, tree);
    return tree;
  }

  #alias({ source, range: [offset] }: Alias.Parsed): Tree {
    const tree = this.#anchors.get(source);
    if (tree) return tree;
    throw new Problem(offset, 'No anchor of this name ends before here. Put quotes around text that begins with *.');
  }

  #list({ items: nodes, range: [offset] }: YAMLSeq.Parsed, depth: number): Tree {
    const items = nodes.map((node) => this.build(node, offset, depth + 1));
    return { offset, size: total(items), items };
  }

  #map({ items, range: [offset] }: YAMLMap.Parsed, depth: number): Tree {
    const own = new Map<string, Field>();
    const parts: Tree[] = [];
    for (const { key, value } of items) {
      const name = this.build(key, offset, depth + 1);
      if (!('text' in name))
        throw new Problem(name.offset, "A field's name must be text. Is a template not filled in?");
      if (own.has(name.text)) throw new Problem(name.offset, 'This field is given twice.');
      const tree = this.build(value, name.offset, depth + 1);
      own.set(name.text, { offset: name.offset, tree });
      parts.push(name, tree);
    }
    const size = total(parts);
    return { offset, size, fields: size > MAX_CHARACTERS ? own : merged(own) };
  }
}

function scalarTree(node: Scalar.Parsed): Tree {
  const [{ source: text, value }, [offset]] = [node, node.range];
  if (node.type === 'PLAIN') {
    if (STARTS_CURLY.test(text)) throw new Problem(offset, CURLY_QUOTES);
    if (STARTS_ODDLY.test(text)) throw new Problem(offset, ODD_SPACE);
  }
  return { offset, size: text.length + WEIGHT_OF_A_VALUE, text, value };
}

/** `<<` brings in the fields of other objects, where they are not given already. */
function merged(fields: Map<string, Field>): Map<string, Field> {
  const merge = fields.get('<<');
  if (!merge) return fields;
  fields.delete('<<');
  for (const source of 'items' in merge.tree ? merge.tree.items : [merge.tree]) {
    if (!('fields' in source)) throw new Problem(merge.offset, '<< takes an object, or a list of objects.');
    for (const [name, field] of source.fields) if (!fields.has(name)) fields.set(name, field);
  }
  return fields;
}

/** JSON is YAML too, so one parser gives places in both. */
export function parseTree(text: string, lineCounter: LineCounter): Tree {
  const options = { lineCounter, prettyErrors: false, uniqueKeys: false, schema: 'core', merge: false };
  const { contents, errors } = parseDocument(text, options);
  if (errors[0]) throw syntaxProblem(text, errors[0]);
  if (contents === null) throw new Problem(0, 'The file is empty.');
  return new Builder().build(contents, 0, 0);
}

/** The offset of what a path leads to, or of the last thing on its way that is there. */
export function offsetOf(root: Tree, path: string): number {
  let [tree, { offset }] = [root, root];
  for (const step of path.split(/[.[\]]+/)) {
    const item = 'items' in tree && step !== '' ? tree.items[Number(step)] : undefined;
    const next = 'fields' in tree ? tree.fields.get(step) : item && { offset: item.offset, tree: item };
    if (!next) break;
    ({ offset, tree } = next);
  }
  return offset;
}
