import { generateKeyPairSync, randomBytes, randomUUID } from 'node:crypto';

export const KEY_ID_BYTES = 4;

export interface Key {
  readonly id: string;
  readonly use: 'seal' | 'mac' | 'sign';
  readonly material: string;
}

/** The ring as it is stored, under the master key. New writes use the last key of each use. */
export interface RingContents {
  readonly installationId: string;
  readonly keys: readonly Key[];
  /** How many events the log had when the last keys were added. */
  readonly since: number;
  /** What a rekey took over from a ring that was lost. */
  readonly adopted?: {
    readonly publicKeys: readonly string[];
    /** The events whose MACs can no longer be checked, as a `HashSet` in base64. */
    readonly events: string;
  };
}

function newKeys(): Key[] {
  const key = (use: Key['use'], material: Buffer) => ({
    id: randomBytes(KEY_ID_BYTES).toString('hex'),
    use,
    material: material.toString('base64'),
  });
  const signing = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'der' });
  return [key('seal', randomBytes(32)), key('mac', randomBytes(32)), key('sign', signing)];
}

export const newRing = (installationId: string = randomUUID()): RingContents => ({
  installationId,
  keys: newKeys(),
  since: 0,
});

export const withNewKeys = (ring: RingContents, since: number): RingContents => ({
  ...ring,
  since,
  keys: [...ring.keys, ...newKeys()],
});
