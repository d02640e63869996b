import { variable } from '../../../../application/environment.js';
import { readUnmasked } from '../../../../application/remote-agent/read-changes.js';
import { namesAll } from '../../../../domain/credentials/confirmation.js';
import { masked, readUrl } from '../../../../domain/network/address.js';
import { MASK } from '../../../../domain/secret.js';
import type { Reference, Url } from '../format.js';
import { checked, Problem, within } from '../problem.js';
import type { Plan, Step } from './plan.js';

export const shownUrl = (url: string): string => masked(new URL(url));
export const originOf = (url: string): string => new URL(url).origin;

/** The secrets of one entry. Each reads as the API takes it: as its value, or as a mask, which keeps the stored one. */
export class Secrets {
  /** Where each value came from. */
  readonly #sources: string[] = [];
  /** The fields whose stored values stay. */
  readonly kept: string[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly at: string,
  ) {}

  /** `label` is what a plan calls the field. */
  async read(field: string, given: Reference | string, isStored: boolean, label = field): Promise<string> {
    if (typeof given === 'string') {
      if (given === MASK) throw new Problem(within(this.at, field), `${field} is a mask, and stands for nothing.`);
      this.note(label, 'the file itself');
      return given;
    }
    const { environment, source } = this.plan.given;
    const at = within(this.at, field);
    const [value, origin] =
      'env' in given
        ? [variable(environment, given.env), `the variable ${given.env}`]
        : [(await source.readNamed(given.file, at, field)).trim(), `the file ${given.file}`];
    if (value === MASK) throw new Problem(at, `${field} needs ${origin}, which holds a mask instead of a value.`);
    if (value) {
      this.note(label, origin);
      return (given.prefix ?? '') + value;
    }
    const mayKeep = 'env' in given && given.ifUnset === 'keep';
    if (mayKeep && isStored) return this.keep(label);
    const more = mayKeep ? ', and the gateway has no value to keep' : '';
    throw new Problem(at, `${field} needs ${origin}, which is empty or not set${more}.`);
  }

  /** A key that the file leaves out is removed only by --prune. */
  async optional(field: string, given: Reference | null | undefined, isStored: boolean, what: string, label = field) {
    if (given) return this.read(field, given, isStored, label);
    if (given === null || !isStored || this.plan.given.prune) return null;
    this.plan.leftovers.push(`${label} of ${what}`);
    return this.keep(label);
  }

  /** A URL whose query stays reads as the gateway shows it. A query never follows its URL to another path. */
  async url(field: string, given: Url, stored: string | null | undefined, label = field): Promise<string> {
    if (typeof given === 'string') {
      const { href, search } = checked(this.at, readUnmasked(field, given));
      if (search !== '') this.note(`${label}.query`, 'the file itself');
      return href;
    }
    const url = checked(this.at, readUrl(field, given.url));
    if (url.search !== '') throw new Problem(within(this.at, field), `${field} has a query in its url too.`);
    const isStored = stored?.startsWith(`${masked(url)}?`) === true;
    const query = await this.read(`${field}.query`, given.query, isStored, `${label}.query`);
    if (stored && query === MASK) return stored;
    url.search = query;
    return checked(this.at, readUnmasked(field, url.href)).href;
  }

  keep(label: string): string {
    this.kept.push(label);
    return MASK;
  }

  note(label: string, origin: string): void {
    this.#sources.push(`${label} from ${origin}`);
  }

  /**
   * The gateway lets a holder of Secrets.Send move a stored secret. But whoever applies a file has often not written it,
   * so here a move needs the value, or the word of whoever applies.
   */
  mayMove(secret: string, origins: readonly string[]): void {
    if (namesAll(this.plan.given.confirmOrigin, origins)) return;
    const to = [...new Set(origins)].join(',');
    const cure = `Give its value, or if that is right, repeat with --confirm-origin ${to}.`;
    throw new Problem(this.at, `This would send the stored ${secret} somewhere new. ${cure}`);
  }

  /** What a step does about an entry with these changes; undefined if there is nothing to do. */
  verdict(isNew: boolean, changes: readonly string[]): Pick<Step, 'action' | 'details' | 'at'> | undefined {
    const details = [...changes, ...this.#sources];
    if (!isNew && details.length === 0) return undefined;
    return { at: this.at, details, action: isNew ? 'create' : changes.length > 0 ? 'change' : 'compare' };
  }
}
