import { createHmac, generateKeyPairSync, randomBytes, randomUUID, timingSafeEqual } from 'node:crypto';
import type { KeyRing } from '../../application/ports/key-ring.js';
import { decrypt, encrypt } from './cipher.js';

const KEY_ID_BYTES = 4;

/** The ring as it is stored, under the master key. New writes use the last key of each use. */
export interface RingContents {
  readonly installationId: string;
  readonly keys: readonly { readonly id: string; readonly use: 'seal' | 'mac' | 'sign'; readonly material: string }[];
}

export function newRing(): RingContents {
  const key = (use: 'seal' | 'mac' | 'sign', material: Buffer) => ({
    id: randomBytes(KEY_ID_BYTES).toString('hex'),
    use,
    material: material.toString('base64'),
  });
  const signing = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'der' });
  return {
    installationId: randomUUID(),
    keys: [key('seal', randomBytes(32)), key('mac', randomBytes(32)), key('sign', signing)],
  };
}

export function keyRingOf({ installationId, keys }: RingContents): KeyRing {
  const keysFor = (use: 'seal' | 'mac') => {
    const all = keys
      .filter((key) => key.use === use)
      .map(({ id, material }) => [id, Buffer.from(material, 'base64')] as const);
    const newest = all.at(-1);
    if (!newest) throw new Error(`The key ring has no key to ${use} with`);
    return { byId: new Map(all), id: newest[0], key: newest[1] };
  };
  const [sealing, macs] = [keysFor('seal'), keysFor('mac')];
  const macOf = (key: Buffer, hash: string) => createHmac('sha256', key).update(hash).digest('hex');

  return {
    installationId,
    mac: (hash) => ({ keyId: macs.id, mac: macOf(macs.key, hash) }),
    verifies(hash, keyId, mac) {
      const key = macs.byId.get(keyId);
      if (!key) return false;
      const [expected, given] = [Buffer.from(macOf(key, hash)), Buffer.from(mac)];
      return expected.length === given.length && timingSafeEqual(expected, given);
    },
    seal: (plain, binding) => Buffer.concat([Buffer.from(sealing.id, 'hex'), encrypt(sealing.key, plain, binding)]),
    open(sealed, binding) {
      const key = sealing.byId.get(Buffer.from(sealed.subarray(0, KEY_ID_BYTES)).toString('hex'));
      return key && decrypt(key, sealed.subarray(KEY_ID_BYTES), binding);
    },
  };
}
