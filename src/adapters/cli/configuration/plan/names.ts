import { nameKey } from '../../../../domain/names.js';
import { within } from '../problem.js';
import { differences } from './differences.js';
import type { FolderScope } from './foundations.js';
import { indexBy, keyByName, type Plan } from './plan.js';

/**
 * No two agents of a folder share a name at any moment. So one whose name goes to another, as when two swap or a slug
 * is replaced, first steps aside under a passing name.
 */
export function freeNames(plan: Plan, scope: FolderScope): void {
  const { api, prune } = plan.given;
  const entries = scope.entry?.agents ?? [];
  const [bySlug, holders] = [indexBy(scope.state.agents, ({ slug }) => slug), indexBy(scope.state.agents, keyByName)];
  const wanted = new Map(entries.map(({ slug, name }) => [slug, name ?? bySlug.get(slug)?.name ?? slug]));
  const takers = new Map<string, string>();

  for (const [index, { slug }] of entries.entries()) {
    const [key, at] = [nameKey(wanted.get(slug) ?? ''), within(scope.at, `agents[${index}].name`)];
    const holder = holders.get(key);
    const stays = holder && holder.slug !== slug && !prune && !wanted.has(holder.slug);
    const rival = takers.get(key) ?? (stays ? holder.slug : slug);
    takers.set(key, rival);
    if (rival !== slug) plan.refuse(at, `The agent ${rival} has the same name.`);
    else if (holder && holder.slug !== slug) {
      const name = `${holder.slug} (${holder.id})`;
      plan.add(scope, ['MCPServers.Edit'], {
        stage: 'freeing names',
        action: 'change',
        what: `agent ${scope.folder.name}/${holder.slug}`,
        at,
        details: differences({ name: holder.name }, { name }),
        async run() {
          const params = { folderKey: scope.folder.id, slug: holder.slug };
          const reply = await api.send('editAgent', { params, body: { name }, ifMatch: holder.revision });
          plan.revisions.set(holder, reply.revision);
        },
      });
    }
  }
}
