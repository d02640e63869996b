import type { Tree } from './tree.js';

/** As much of JSON Schema as says what a field holds. */
export interface Shape {
  readonly type?: string;
  readonly anyOf?: readonly Shape[];
  readonly items?: Shape;
  readonly properties?: Readonly<Record<string, Shape>>;
}

const choicesOf = (shape: Shape | undefined): Shape[] => shape?.anyOf?.flatMap(choicesOf) ?? (shape ? [shape] : []);

export const booleanIn = (text: string): boolean | undefined =>
  /^(?:true|yes|on)$/i.test(text) ? true : /^(?:false|no|off)$/i.test(text) ? false : undefined;

/** Some YAML readers take 010 for eight and some for ten, so it is no number here. */
export const integerIn = (text: string): number | undefined =>
  /^-?(?:0|[1-9]\d*)(?:\.0+)?$/.test(text) ? Number(text) : undefined;

/**
 * YAML guesses a value's type from its looks, which turns the version 1.0 into 1 and the name 007 into 7. Here the
 * field decides. In a card, where no schema does, a number that would not read the same again stays text, unless the
 * file is JSON, which leaves no doubt.
 */
export function valueOf(tree: Tree, shape: Shape | undefined, isJson: boolean): unknown {
  const choices = choicesOf(shape);
  if ('items' in tree) {
    const items = choices.find((choice) => choice.items)?.items;
    return tree.items.map((item) => valueOf(item, items, isJson));
  }
  if ('fields' in tree) {
    const shapeOf = (name: string) => choices.find(({ properties }) => properties?.[name])?.properties?.[name];
    return Object.fromEntries(
      Array.from(tree.fields, ([name, field]) => [name, valueOf(field.tree, shapeOf(name), isJson)]),
    );
  }
  const { text, value } = tree;
  const takes = (type: string) => choices.some((choice) => choice.type === type);
  if (value === null) return null;
  if (takes('string')) return text;
  if (takes('boolean')) return booleanIn(text) ?? text;
  if (takes('integer')) return integerIn(text) ?? text;
  return typeof value === 'number' && !isJson && String(value) !== text ? text : value;
}
