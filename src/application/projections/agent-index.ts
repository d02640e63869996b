import type { AgentId, FolderKey, Slug } from '../../domain/names.js';
import type { Journals } from '../history/journals.js';

interface Entry {
  readonly folderKey: FolderKey;
  readonly slug: Slug;
  /** By name. */
  readonly createdBy: string;
  updatedBy: string;
}

/** Every agent there has ever been, by id. */
export class AgentIndex {
  readonly #entries = new Map<string, Entry>();
  readonly #holders = new Map<string, AgentId[]>();
  readonly removed: AgentId[] = [];

  constructor(journals: Journals) {
    journals.agents.subscribe(({ key, event, envelope }) => {
      if ('agentId' in event) return;
      const { name } = envelope.actor;
      if (event.type === 'AgentRegistered') {
        this.#entries.set(event.subject, {
          folderKey: key as FolderKey,
          slug: event.slug,
          createdBy: name,
          updatedBy: name,
        });
        const slug = `${key} ${event.slug}`;
        const holders = this.#holders.get(slug);
        if (holders) holders.push(event.subject);
        else this.#holders.set(slug, [event.subject]);
      }
      if (event.type === 'AgentRemoved') this.removed.push(event.subject);
      const entry = this.#entries.get(event.subject);
      if (entry) entry.updatedBy = name;
    });
  }

  get(id: string): Readonly<Entry> | undefined {
    return this.#entries.get(id);
  }

  /** The agents that have had this slug, oldest first. */
  holdersOf(folderKey: FolderKey, slug: string): readonly AgentId[] {
    return this.#holders.get(`${folderKey} ${slug}`) ?? [];
  }
}
