import { Follower } from '../../application/audit/follower.js';
import { createJournals } from '../../application/history/journals.js';
import { SealedValues } from '../../application/history/sealed-values.js';
import { masterKeyFile, masterKeyFrom } from '../keys/master-key.js';
import { KEYS_ARE_ELSEWHERE, openKeyRing } from '../keys/open-key-ring.js';
import type { Settings } from '../settings/settings.js';
import { StartupError } from '../startup-error.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export const HISTORY_SERVICES = [
  'keys',
  'eventStore',
  'followerStore',
  'conversationIndex',
  'journals',
  'sealed',
  'follower',
] as const;

export interface KeyPlace {
  /** Whether the sealed store, which holds the ring, is the database's. */
  readonly isInDatabase: boolean;
  readonly mayCreate: boolean;
}

export function bindHistory(wiring: Wiring<Parts>, settings: Settings, { isInDatabase, mayCreate }: KeyPlace): void {
  wiring
    .bind('keys', [], async () => {
      // In this order, a start that is refused has made nothing.
      const masterKey = masterKeyFrom(settings.masterKey, isInDatabase ? masterKeyFile(settings) : undefined);
      const { backend, eventStore } = await wiring.get(['backend', 'eventStore']);
      if (isInDatabase && settings.eventStore && backend.wasBlank && (await eventStore.head()) !== undefined) {
        throw new StartupError(KEYS_ARE_ELSEWHERE);
      }
      return openKeyRing(await wiring.get(['eventStore', 'sealedStore']), masterKey, mayCreate);
    })
    .bind('journals', ['keys', 'eventStore', 'now', 'node'], createJournals)
    .bind('sealed', ['keys', 'sealedStore'], ({ sealedStore, keys }) => new SealedValues(sealedStore, keys))
    .bind(
      'follower',
      ['keys', 'eventStore', 'followerStore', 'conversationIndex', 'journals', 'directory', 'node', 'now', 'log'],
      (parts) => wiring.closing(new Follower(parts)),
    );
}
