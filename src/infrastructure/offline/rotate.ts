import { existsSync, renameSync } from 'node:fs';
import { recordMaintenance } from '../../application/audit/maintenance.js';
import type { Maintenance } from '../../domain/installation/installation.js';
import { keyRingOf } from '../keys/key-ring.js';
import { decodeKey, keyInFile, masterKeyFile, masterKeyFrom, retire, waitingFile } from '../keys/master-key.js';
import { withNewKeys } from '../keys/ring-contents.js';
import { replaceRing, RING_SLOT, unwrap, wrap } from '../keys/stored-ring.js';
import type { Settings } from '../settings/settings.js';
import { orRefuseToStart, StartupError } from '../startup-error.js';
import { Job, type StoreFlags } from './job.js';

/** A generated key waits in a file of its own until the store is wrapped with it, so that no crash loses either key. */
function keysOf(settings: Settings) {
  const { masterKey, newMasterKey } = settings;
  const file = masterKeyFile(settings);
  const old = masterKeyFrom(masterKey, file);
  if (newMasterKey) {
    const key = decodeKey(newMasterKey.reveal(), 'GATEHOUSE_NEW_MASTER_KEY');
    return { old, next: () => key, isKnown: true, file: masterKey ? undefined : file };
  }
  if (masterKey || file === undefined) {
    throw new StartupError('Set GATEHOUSE_NEW_MASTER_KEY to the new key. Make one with: openssl rand -base64 32');
  }
  const waiting = waitingFile(file);
  return { old, next: () => keyInFile(waiting)(true), isKnown: existsSync(waiting), file, waiting };
}

/** Wraps the ring with a new master key, and adds new keys to it. It is safe to repeat after an interruption. */
export async function rotate(flags: StoreFlags): Promise<void> {
  const job = new Job(flags);
  const { old, next, isKnown, file, waiting } = keysOf(job.settings);

  const rotated = await job.withStores({ access: 'change' }, async (wiring) => {
    const { sealedStore, backend } = await wiring.get(['backend', 'sealedStore']);
    const stored = (await sealedStore.readSlot(RING_SLOT)) ?? new Uint8Array();
    const isAtHand = file === undefined || existsSync(file);
    let ring = isKnown ? unwrap(stored, next()) : undefined;
    if (ring && isAtHand && old(false).equals(next())) throw new StartupError('The new master key is the old one');
    if (!ring) {
      const { follower } = await wiring.get(['follower']);
      const current = unwrap(stored, old(false));
      if (!current) throw new StartupError('Another process has changed the keys meanwhile');
      await orRefuseToStart(follower.open());
      ring = withNewKeys(current, follower.events);
      await orRefuseToStart(follower.catchUp({ sign: true, alsoFor: keyRingOf(ring) }));
      await replaceRing(sealedStore, stored, wrap(ring, next()));
    }
    await backend.scrubSlots();
    return keyRingOf(ring);
  });

  await job.withStores({ access: 'change', keys: () => rotated }, async (wiring) => {
    const services = await wiring.get(['keys', 'journals', 'follower']);
    const { macKeyId } = rotated;
    let unrecorded: Maintenance[] = [{ type: 'MasterKeyRotated', macKeyId }];
    services.journals.installation.subscribe(({ event }) => {
      if ('macKeyId' in event && event.macKeyId === macKeyId) unrecorded = [];
    });
    await orRefuseToStart(services.follower.open());
    await orRefuseToStart(recordMaintenance(services, unrecorded));
  });

  const retired = retire(file);
  if (waiting !== undefined) renameSync(waiting, file);
  job.say(
    `Rotated the master key. ${waiting === undefined ? 'Serve with the new one as GATEHOUSE_MASTER_KEY' : `The new one is in ${file}`}.`,
    `The old key no longer opens this store, but it opens earlier backups.${retired ? ` It is in ${retired}: move it away.` : ''}`,
  );
  job.sayCheckpoint();
}
