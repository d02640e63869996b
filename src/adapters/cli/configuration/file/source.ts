import { dirname, resolve } from 'node:path';
import { isLeft } from 'fp-ts/lib/Either.js';
import { LineCounter } from 'yaml';
import { describeError } from '../../../../application/api/decode.js';
import { isObject } from '../../../../domain/json/parse.js';
import { CommandError } from '../../command-error.js';
import { readText, STDIN } from '../../read-text.js';
import { Configuration, IGNORED_FIELD, SCHEMA } from '../format.js';
import { fieldIn, Problem } from '../problem.js';
import { MAX_CHARACTERS, offsetOf, parseTree, type Tree } from './tree.js';
import { valueOf, type Shape } from './values.js';

/** A configuration file, which knows where in its text each thing stands. */
export class Source {
  readonly #lines = new LineCounter();
  readonly #named = new Map<string, Promise<string>>();
  #tree: Tree | undefined;

  constructor(private readonly path: string) {}

  /** The configuration, or all that is wrong with its syntax or its shape. */
  async read(): Promise<Configuration | Problem[]> {
    // YAML ends a line at a lone carriage return too, which the parser does not.
    const text = (await readText(this.path, '--file')).replace(/\r\n?/g, '\n');
    if (text.length > MAX_CHARACTERS)
      throw new CommandError(`--file is over the limit of ${MAX_CHARACTERS} characters.`);
    try {
      this.#tree = parseTree(text, this.#lines);
    } catch (error) {
      if (error instanceof Problem) return [error];
      throw error;
    }
    const value = valueOf(this.#tree, SCHEMA as Shape, /^\s*\{\s*"/.test(text));
    const decoded = Configuration.decode(
      isObject(value) ? Object.fromEntries(Object.entries(value).filter(([name]) => !IGNORED_FIELD.test(name))) : value,
    );
    if (!isLeft(decoded)) return decoded.right;
    const messages = new Set(decoded.left.map((error) => `${describeError(error, 'the file')}.`));
    return [...messages].map((message) => new Problem(fieldIn(message), message));
  }

  /** A file that this one names in the field at `at`, by a path from its own directory. */
  async readNamed(path: string, at: string, field: string): Promise<string> {
    const whole = resolve(this.path === STDIN ? '.' : dirname(this.path), path);
    const text = this.#named.get(whole) ?? readText(whole, 'The file');
    this.#named.set(whole, text);
    return text.catch((error: unknown) => {
      throw new Problem(at, `${field}: ${(error as CommandError).message.replace(/ Give the path.*/, '')}`);
    });
  }

  /** In the order of the file, each after its line and column. */
  describe(problems: readonly Problem[]): string[] {
    const name = this.path === STDIN ? 'stdin' : this.path;
    const placed = problems.map(({ at, message }) => ({
      offset: typeof at === 'number' ? at : this.#tree ? offsetOf(this.#tree, at) : 0,
      message,
    }));
    return placed
      .sort((one, other) => one.offset - other.offset)
      .map(({ offset, message }) => {
        const { line, col } = this.#lines.linePos(offset);
        return `${name}:${line}:${col}: ${message}`;
      });
  }
}
