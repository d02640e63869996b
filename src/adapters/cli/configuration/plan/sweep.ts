import type { Permission } from '../../../../domain/access/permissions.js';
import { within } from '../problem.js';
import type { Plan, Scope, Step } from './plan.js';

interface Removal {
  readonly what: string;
  /** What goes with it, in plain words. */
  readonly effect: string;
  readonly send: () => Promise<unknown>;
  /** What others know it by. */
  readonly id?: string;
  /** What it refers to, and so keeps if it stays. */
  readonly uses?: readonly (string | null | undefined)[];
  readonly staysSince?: string | false;
}

export interface Sweep<Item> {
  readonly scope: Scope;
  /** The file's list. One that it leaves out is not pruned. */
  readonly list: readonly [name: string, entries: readonly unknown[] | undefined];
  readonly items: readonly Item[];
  readonly stage: Step['stage'];
  readonly needs: readonly Permission[];
  readonly removal: (item: Item) => Removal;
}

/** Plans the removal of what a list leaves out, and gives what goes. Whatever refers to a thing is swept before it. */
export function sweep<Item extends object>(plan: Plan, { scope, list, items, stage, needs, removal }: Sweep<Item>) {
  const [name, entries] = list;
  const gone = new Set<Item>();
  for (const item of items) {
    if (plan.listed.has(item)) continue;
    const { what, effect, send, id = '', uses = [], staysSince } = removal(item);
    const user = id && plan.users.get(id);
    const reason = typeof staysSince === 'string' ? staysSince : user && `the ${user} uses it`;
    if (entries && plan.given.prune && !reason) {
      const run = () => send().then(() => undefined);
      plan.add(scope, needs, { stage, action: 'remove', what, details: [effect], at: within(scope.at, name), run });
      gone.add(item);
      continue;
    }
    if (entries && !plan.given.prune) plan.leftovers.push(what);
    else if (entries) plan.notes.push(`The ${what} stays, since ${reason ?? ''}.`);
    for (const used of uses) if (used) plan.users.set(used, what);
  }
  return gone;
}
