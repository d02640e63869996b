import type { Environment } from '../../../../application/environment.js';
import type { Permission } from '../../../../domain/access/permissions.js';
import type { Confirmation } from '../../../../domain/credentials/confirmation.js';
import { nameKey } from '../../../../domain/names.js';
import type { ApiClient } from '../../api-client.js';
import type { Source } from '../file/source.js';
import { inParallel } from '../in-parallel.js';
import { Problem, within } from '../problem.js';
import { sees, TO_SEE, type AgentState, type List, type ScopeState, type Snapshot } from '../snapshot.js';

/** Each stage needs only what earlier ones have made. What is taken away goes after what replaces it. */
export const STAGES = [
  'foundations',
  'granting',
  'narrowing',
  'withdrawing',
  'credentials',
  'freeing names',
  'agents',
  'deployments',
  'removing deployments',
  'removing agents',
  'removing credentials',
  'removing folders',
  'removing roles',
] as const;

/** What a step's request gave. */
export interface Outcome {
  readonly revision?: number;
  readonly warnings?: readonly string[];
  readonly shownOnce?: { readonly values: Readonly<Record<string, string>>; readonly another: string };
}

/** One request to the gateway. */
export interface Step {
  readonly stage: (typeof STAGES)[number];
  /** Only the gateway can tell whether a secret is the one that it has, so `compare` may turn out to be no change. */
  readonly action: 'create' | 'change' | 'compare' | 'remove';
  readonly what: string;
  readonly details: readonly string[];
  /** Its place in the file. */
  readonly at: string;
  /** That of the thing before the step. */
  readonly revision?: number;
  readonly run: () => Promise<Outcome | undefined>;
}

/** Something that others refer to. If the plan creates it, it gets its id only when that step has run. */
export interface Target {
  id: string;
  readonly name: string;
}

/** The tenant, or a folder. */
export interface Scope<State extends ScopeState = ScopeState> {
  readonly state: State;
  readonly at: string;
  readonly folder?: Target;
}

export interface Circumstances {
  readonly api: ApiClient;
  readonly source: Source;
  readonly environment: Environment;
  readonly tenant: Snapshot;
  readonly prune: boolean;
  readonly confirmOrigin: Confirmation;
}

export const indexBy = <Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item> =>
  new Map(items.map((item) => [keyOf(item), item]));

export const keyByName = ({ name }: { readonly name: string }): string => nameKey(name);

export const placeOf = ({ folder }: Scope): string => folder?.name ?? 'the tenant';

/** What it takes to get from a tenant as it is to a file. Making one changes nothing. */
export class Plan {
  readonly steps: Step[] = [];
  readonly problems: Problem[] = [];
  readonly notes: string[] = [];
  /** What only --prune would remove. */
  readonly leftovers: string[] = [];
  /** The gateway's things that the file has too. */
  readonly listed = new Set<object>();
  /** For each thing that will be referred to, by its id, one of those that refer to it. */
  readonly users = new Map<string, string>();
  /** The revisions that this plan's own steps have left agents at. */
  readonly revisions = new Map<AgentState, number>();

  constructor(readonly given: Circumstances) {}

  revisionOf(agent: AgentState): number {
    return this.revisions.get(agent) ?? agent.revision;
  }

  /** Adds a step that needs one of these permissions in the scope. */
  add(scope: Scope, needs: readonly Permission[], step: Step): void {
    if (needs.some((permission) => scope.state.permissions.includes(permission))) this.steps.push(step);
    else this.refuse(step.at, `To ${step.action} ${step.what}, you need ${needs.join(' or ')} in ${placeOf(scope)}.`);
  }

  refuse(at: string, message: string): void {
    this.problems.push(new Problem(at, message));
  }

  /**
   * Plans each entry of one of the file's lists, beside the gateway's thing of the same key. A problem with one entry
   * does not hide those of the next.
   */
  async each<Entry, Current extends object>(
    scope: Scope,
    list: List | 'roles' | 'folders',
    entries: readonly Entry[] = [],
    current: ReadonlyMap<string, Current>,
    keyOf: (entry: Entry, at: string) => string,
    planEntry: (entry: Entry, at: string, current: Current | undefined) => Promise<void> | void,
  ): Promise<void> {
    if (entries.length > 0 && list !== 'roles' && list !== 'folders' && !sees(scope.state, list)) {
      const needs = TO_SEE[list].join(' or ');
      return this.refuse(within(scope.at, list), `To see the ${list} of ${placeOf(scope)}, you need ${needs}.`);
    }
    const seen = new Map<string, number>();
    await inParallel(entries, async (entry, index) => {
      const at = within(scope.at, `${list}[${index}]`);
      try {
        const key = keyOf(entry, at);
        if (seen.has(key))
          throw new Problem(at, `${list}[${index}] is the same one as ${list}[${seen.get(key) ?? 0}].`);
        seen.set(key, index);
        const found = current.get(key);
        if (found) this.listed.add(found);
        await planEntry(entry, at, found);
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        this.problems.push(error);
      }
    });
  }
}

/** The things of one kind that an entry can name: the gateway's, and those that the plan creates. */
export class Targets {
  readonly #byName: Map<string, Target>;

  constructor(
    private readonly kind: string,
    existing: readonly Target[],
  ) {
    this.#byName = indexBy(existing, keyByName);
  }

  declare(name: string): Target {
    const target = this.find(name) ?? { id: '', name };
    this.#byName.set(nameKey(name), target);
    return target;
  }

  find(name: string): Target | undefined {
    return this.#byName.get(nameKey(name));
  }

  /** The one that the field at `at` names. */
  named(name: string, at: string): Target {
    const target = this.find(name);
    if (target) return target;
    throw new Problem(at, `There is no ${this.kind} "${name}", in the file or for you on the gateway.`);
  }
}
