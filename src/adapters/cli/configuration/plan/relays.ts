import { routes } from '../../../../application/api/routes.js';
import type { Configuration } from '../format.js';
import { within } from '../problem.js';
import { differences, setDifferences } from './differences.js';
import type { FolderScope } from './foundations.js';
import { indexBy, keyByName, Targets, type Plan, type Scope, type Target } from './plan.js';

export interface Relays {
  readonly targets: Targets;
  /** The folders that may use each one, once the plan has run. */
  readonly folders: ReadonlyMap<Target, ReadonlySet<Target>>;
}

export async function planRelays(plan: Plan, root: Scope, file: Configuration, scopes: FolderScope[]): Promise<Relays> {
  const { api, tenant } = plan.given;
  const all = scopes.map(({ folder }) => folder);
  const [named, byKey] = [new Targets('folder', all), indexBy(all, ({ id }) => id)];
  const targets = new Targets('relay', tenant.relays);
  const folders = new Map<Target, Set<Target>>(
    tenant.relays.map((relay) => [relay, new Set(relay.folderKeys.flatMap((key) => byKey.get(key) ?? []))]),
  );
  const namesOf = (some: Iterable<Target> = []) => Array.from(some, ({ name }) => name);

  await plan.each(root, 'relays', file.relays, indexBy(tenant.relays, keyByName), keyByName, (entry, at, current) => {
    const [{ name }, target] = [entry, targets.declare(entry.name)];
    const wanted = entry.folders.map((folder, index) => named.named(folder, within(at, `folders[${index}]`)));
    const details = [
      ...differences({ name: current?.name ?? name }, { name }),
      ...setDifferences('folder', namesOf(folders.get(target)), namesOf(wanted)),
    ];
    folders.set(target, new Set(wanted));
    for (const { id } of wanted) plan.users.set(id, `relay ${name}`);
    if (current && details.length === 0) return;
    plan.add(root, routes.createRelay.needs, {
      stage: 'credentials',
      action: current ? 'change' : 'create',
      what: `relay ${name}`,
      details,
      at,
      async run() {
        const body = { name, folderKeys: wanted.map(({ id }) => id) };
        if (current) return api.send('editRelay', { params: { relayId: current.id }, body, ifMatch: current.revision });
        const { id, token } = await api.send('createRelay', { body });
        target.id = id;
        return { shownOnce: { values: { relay: name, token }, another: 'relay rotate' } };
      },
    });
  });
  return { targets, folders };
}
