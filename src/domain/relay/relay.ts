import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Decision } from '../aggregate.js';
import type { Failure } from '../failure.js';
import { nameKey, type FolderKey, type Name, type RelayId } from '../names.js';
import { registerOf, type Entry, type Register, type Sets } from '../register.js';
import { thatChange } from '../revisions.js';
import type { RelayFailure } from './failures.js';

/** A way into one private network. Its clients, which hold its token, dial out from there. */
export interface Relay extends Entry {
  readonly id: RelayId;
  readonly name: Name;
  /** The folders whose agents may use it. */
  readonly folderKeys: readonly FolderKey[];
  /** SHA-256 of its token, which is itself stored nowhere. */
  readonly tokenHash: string;
}

export type Relays = Register<Relay>;

export type RelayEvent =
  | Sets<'RelayCreated', Relay, 'name' | 'folderKeys' | 'tokenHash'>
  | Sets<'RelayRenamed', Relay, 'name'>
  | Sets<'RelayFoldersChanged', Relay, 'folderKeys'>
  | Sets<'RelayTokenRotated', Relay, 'tokenHash'>
  | Sets<'RelayRevoked', Relay, never>;

export const tenantRelays = registerOf<Relay, RelayEvent>({
  what: 'relay',
  schemaVersions: { RelayCreated: 1, RelayRenamed: 1, RelayFoldersChanged: 1, RelayTokenRotated: 1, RelayRevoked: 1 },
  removal: 'RelayRevoked',
  keyOf: ({ name }) => nameKey(name),
});

/** In one order, so that the same folders compare as the same. */
const tidy = (folderKeys: readonly FolderKey[]): FolderKey[] => [...new Set(folderKeys)].sort();

export const createRelay = ({ id, name, folderKeys, tokenHash }: Omit<Relay, Exclude<keyof Entry, 'id'>>) =>
  tenantRelays.keepingUnique(() =>
    right([{ type: 'RelayCreated', subject: id, name, folderKeys: tidy(folderKeys), tokenHash }]),
  );

export const editRelay =
  (edit: Partial<Pick<Relay, 'name' | 'folderKeys'>>): Decision<Relay, RelayEvent> =>
  (relay) =>
    right(
      thatChange<RelayEvent>(relay, [
        { type: 'RelayRenamed', subject: relay.id, name: edit.name ?? relay.name },
        { type: 'RelayFoldersChanged', subject: relay.id, folderKeys: tidy(edit.folderKeys ?? relay.folderKeys) },
      ]),
    );

export const rotateToken =
  (tokenHash: string): Decision<Relay, RelayEvent> =>
  ({ id }) =>
    right([{ type: 'RelayTokenRotated', subject: id, tokenHash }]);

export const revokeRelay: Decision<Relay, RelayEvent> = ({ id }) => right([{ type: 'RelayRevoked', subject: id }]);

const folderSets = new WeakMap<Relay, ReadonlySet<FolderKey>>();

/** Asked on each call, and a relay may have a thousand folders. */
function foldersOf(relay: Relay): ReadonlySet<FolderKey> {
  let folders = folderSets.get(relay);
  if (!folders) folderSets.set(relay, (folders = new Set(relay.folderKeys)));
  return folders;
}

/** One answer for a relay that is revoked, kept from the folder, or another tenant's. No relay is always allowed. */
export function refuseRelay(
  relays: Relays,
  id: RelayId | null | undefined,
  folderKey: FolderKey,
): RelayFailure | undefined {
  if (!id) return undefined;
  const relay = relays.byId.get(id);
  return relay && foldersOf(relay).has(folderKey) ? undefined : { type: 'RelayNotAllowed' };
}

export function mayUseRelay(...which: Parameters<typeof refuseRelay>): Either<Failure, void> {
  const refusal = refuseRelay(...which);
  return refusal ? left(refusal) : right(undefined);
}
