import { tenantAccess } from '../../domain/access/access.js';
import type { Difference } from '../api/history-shapes.js';
import { differencesMadeBy } from './difference.js';
import { readableFields, type NameOf } from './disclosure.js';
import { isEnding, thingOf } from './event-place.js';
import type { ExportedEvent } from './export-format.js';
import { MODELS } from './replay-models.js';

/** Something that exists at the end of a replay. */
export interface Thing {
  readonly kind: string;
  readonly id: string;
  readonly folderKey: string | null;
  readonly name: string | null;
  readonly fields: Readonly<Record<string, unknown>>;
}

/** Takes in the events of an export, says what each changed, and keeps the state that they lead to. */
export class Replay {
  /** The types of events that no aggregate here knows, and which the state therefore leaves out. */
  readonly unknownTypes = new Set<string>();
  readonly #streams = new Map<string, ReturnType<(typeof MODELS)[number]['open']> | undefined>();
  readonly #values = new Map<string, Record<string, unknown>>();
  readonly #names = new Map<string, string>();
  readonly #deletedFolders = new Set<string | null>();
  readonly nameOf: NameOf = (id) => this.#names.get(id);

  /** Where earlier events are missing there is no state to be had, and no telling what a value was before. */
  constructor(private readonly isWhole: boolean) {}

  take(event: ExportedEvent): Difference[] {
    const { subjectId, subjectName, names } = event;
    for (const [id, name] of Object.entries(names)) this.#names.set(id, name);
    // Only what is in a tenant's access is ever named by its id.
    if (subjectName !== null && event.stream.startsWith(tenantAccess.kind)) this.#names.set(subjectId, subjectName);
    if (!this.isWhole) return differencesMadeBy(event, {}, this.nameOf);

    this.#evolve(event);
    const thing = thingOf(event, subjectId);
    const values = this.#values.get(thing) ?? {};
    const made = differencesMadeBy(event, values, this.nameOf);
    if (isEnding(event)) this.#values.delete(thing);
    else this.#values.set(thing, Object.assign(values, event.data));
    return made;
  }

  /** What a deleted folder held went with it. */
  state(): Thing[] {
    return [...this.#streams.values()]
      .flatMap((stream) =>
        (stream?.contents() ?? []).flatMap(([kind, items, folderKey = stream?.folderKey ?? null]) =>
          items.map(({ id, name, ...fields }) => ({
            kind,
            id,
            folderKey,
            name: name ?? this.nameOf(id) ?? null,
            fields: readableFields(fields, this.nameOf),
          })),
        ),
      )
      .filter(({ folderKey }) => !this.#deletedFolders.has(folderKey));
  }

  #evolve(event: ExportedEvent): void {
    const { stream: name, folderKey } = event;
    if (!this.#streams.has(name)) {
      const found = MODELS.find(({ kind }) => name === kind || name.startsWith(`${kind}-`));
      this.#streams.set(name, found?.open(folderKey !== null && name.endsWith(folderKey) ? folderKey : null));
    }
    const stream = this.#streams.get(name);
    if (stream?.knows(event)) stream.apply(event);
    else this.unknownTypes.add(event.type);
    if (event.type === 'FolderDeleted') this.#deletedFolders.add(event.subjectId);
  }
}
