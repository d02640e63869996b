import { existsSync } from 'node:fs';
import { readWitnesses } from '../../adapters/cli/read-witnesses.js';
import { checkpointsIn, type Checkpoint } from '../../application/audit/checkpoint.js';
import { logPages } from '../../application/audit/log-pages.js';
import { installationNamedIn } from '../../application/audit/start-checks.js';
import type { Parts } from '../composition/compose.js';
import { HashSet } from '../keys/hash-set.js';
import { keyRingOf } from '../keys/key-ring.js';
import { keyInFile, masterKeyFile, masterKeyFrom, retire, waitingFile } from '../keys/master-key.js';
import { newRing, type RingContents } from '../keys/ring-contents.js';
import { replaceRing, RING_SLOT, unwrap, wrap } from '../keys/stored-ring.js';
import { StartupError } from '../startup-error.js';
import type { Wiring } from '../wiring.js';
import { Job } from './job.js';
import { LOSS_WARNING, lossIn, rebuildStep, type RebuildFlags } from './rebuild.js';
import { EVIDENCE, verifyStep } from './verify.js';

export interface RekeyFlags extends RebuildFlags {
  readonly confirm?: true;
}

/** A new ring that vouches for the events and checkpoints that the store holds now. */
async function adoptingRing(job: Job, wiring: Wiring<Parts>, witnesses: readonly Checkpoint[]): Promise<RingContents> {
  const { eventStore, followerStore } = await wiring.get(['eventStore', 'followerStore']);
  const hashes: string[] = [];
  let installationId: string | undefined;
  await job.step('Reading', 'event', async (advance) => {
    for await (const page of logPages(eventStore)) {
      installationId ??= installationNamedIn(page[0]?.event.text ?? '');
      for (const { event } of page) hashes.push(event.hash);
      advance(page.length);
    }
  });
  if (installationId === undefined) throw new StartupError('The event store holds no installation');

  const publicKeys = new Set(witnesses.map(({ publicKey }) => publicKey));
  const pageAfter = (turn = 0) => followerStore.checkpoints(turn, 1000);
  for (let page = await pageAfter(); page.length > 0; page = await pageAfter(page.at(-1)?.turn)) {
    for (const checkpoint of page.flatMap(({ text }) => checkpointsIn(text)))
      if (checkpoint) publicKeys.add(checkpoint.publicKey);
  }
  const adopted = { publicKeys: [...publicKeys], events: HashSet.of(hashes).bytes.toString('base64') };
  return { ...newRing(installationId), since: hashes.length, adopted };
}

/** Gives a store whose master key is lost a new ring. The ring goes in last, so an interrupted rekey is just repeated. */
export async function rekey({ checkpoint, confirm, acceptLoss, ...flags }: RekeyFlags): Promise<void> {
  const job = new Job(flags);
  const file = masterKeyFile(job.settings);
  const masterKey = masterKeyFrom(job.settings.masterKey, file);
  const files = file === undefined ? [] : [waitingFile(file), file];
  const witnesses = await readWitnesses(job, checkpoint);
  let ring: Promise<RingContents> | undefined;
  const ringOf = (wiring: Wiring<Parts>) => (ring ??= adoptingRing(job, wiring, witnesses));

  await job.withStores(
    { access: 'change', keys: async (wiring) => keyRingOf(await ringOf(wiring)) },
    async (wiring) => {
      const { sealedStore, backend } = await wiring.get(['backend', 'sealedStore']);
      const stored = await sealedStore.readSlot(RING_SLOT);
      const atHand = [...(job.settings.masterKey ? [masterKey] : []), ...files.filter(existsSync).map(keyInFile)];
      if (stored && atHand.some((key) => unwrap(stored, key(false)))) {
        throw new StartupError(
          'The master key is not lost: one at hand opens this store. To change it, or to finish changing it, run gatehouse key rotate',
        );
      }
      if (!confirm) {
        throw new StartupError(
          'A rekey gives up every stored secret for good. Back the store up, and repeat this with --confirm',
        );
      }

      const verdict = await verifyStep(job, 'Verifying', await wiring.get(EVIDENCE), witnesses);
      // Nothing can check the bookmark without the old keys.
      const loss = lossIn(
        verdict.fault?.kind === 'bookmark' ? { ...verdict, fault: undefined } : verdict,
        acceptLoss === true,
      );
      // A key that lies here and opens nothing is of unknown origin, and may be one that leaked.
      files.forEach(retire);
      const wrapped = wrap(await ringOf(wiring), masterKey(true));
      const { macKeyId } = (await wiring.get(['keys'])).keys;
      await rebuildStep(job, wiring, verdict, [...loss, { type: 'KeysReplaced', macKeyId }]);
      await replaceRing(sealedStore, stored, wrapped);
      await backend.scrubSlots();

      job.say(
        `The store has new keys${job.settings.masterKey ? '' : `, under the master key in ${file ?? ''}`}.`,
        'Users, tokens, roles, agents, cards, task owners and history are kept.',
        'Header values, URL queries, assets and the secrets of connections must be entered again: each is marked needsReentry.',
        ...(loss.length > 0 ? [LOSS_WARNING] : []),
      );
    },
  );
  job.sayCheckpoint();
}
