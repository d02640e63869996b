import * as E from 'fp-ts/lib/Either.js';
import type { Aggregate, Decision, DomainEvent } from './aggregate.js';
import { Catalog } from './catalog.js';
import type { CredentialThing } from './credentials/failures.js';
import type { Instant } from './names.js';

export interface Entry {
  readonly id: string;
  readonly revision: number;
  readonly createdAt: Instant;
  readonly updatedAt: Instant;
}

/** A folder's assets, connections or deployments, or a tenant's relays. Each decides for itself; the register adds only uniqueness. */
export interface Register<Item> {
  readonly byId: Catalog<string, Item>;
  readonly byName: Map<string, Item>;
}

/** An event that gives some fields their new values. */
export type Sets<Type extends string, Item extends Entry, Field extends keyof Item> = {
  readonly type: Type;
  readonly subject: Item['id'];
} & Pick<Item, Field>;

interface Shape<Item, Event extends DomainEvent> {
  readonly what: CredentialThing | 'deployment' | 'relay';
  readonly schemaVersions: Aggregate<unknown, Event>['schemaVersions'];
  readonly removal: Event['type'];
  /** What no two items may share. */
  readonly keyOf: (item: Item) => string;
}

/** For items whose first event sets every field, and whose later ones set some. */
export function registerOf<Item extends Entry, Event extends DomainEvent>(shape: Shape<Item, Event>) {
  const { what, schemaVersions, removal, keyOf } = shape;
  const changed = (before: Partial<Item> | undefined, { type, subject, ...fields }: Event) =>
    ({ id: subject, ...before, ...fields }) as unknown as Item;

  const aggregate: Aggregate<Register<Item>, Event> = {
    kind: `${what}s`,
    schemaVersions,
    initial: () => ({ byId: new Catalog(), byName: new Map() }),
    evolve({ byId, byName }, event, { at, revision }) {
      const before = byId.get(event.subject);
      if (before) byName.delete(keyOf(before));
      if (event.type === removal) return byId.delete(event.subject);
      const after = { ...changed(before, event), revision, createdAt: before?.createdAt ?? at, updatedAt: at };
      byId.set(after.id, after);
      byName.set(keyOf(after), after);
    },
  };

  const keepingUnique =
    (decide: Decision<Register<Item>, Event>): Decision<Register<Item>, Event> =>
    (register) => {
      const clashes = (event: Event) => {
        const holder = register.byName.get(keyOf(changed(register.byId.get(event.subject), event)));
        return holder !== undefined && holder.id !== event.subject;
      };
      return E.flatMap(decide(register), (events) =>
        events.some(clashes) ? E.left({ type: 'NameTaken', what }) : E.right(events),
      );
    };

  const on = (id: string, decide: Decision<Item, Event>) =>
    keepingUnique(({ byId }) => {
      const item = byId.get(id);
      return item ? decide(item) : E.left({ type: 'NotFound', what });
    });

  return { ...aggregate, keepingUnique, on };
}
