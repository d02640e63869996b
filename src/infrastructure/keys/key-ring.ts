import { createPrivateKey, hkdfSync, sign } from 'node:crypto';
import type { KeyRing } from '../../application/ports/key-ring.js';
import { decrypt, encrypt } from './cipher.js';
import { HashSet } from './hash-set.js';
import { hmacWith, isSameMac } from './hmac.js';
import { KEY_ID_BYTES, type Key, type RingContents } from './ring-contents.js';

function keysFor(keys: readonly Key[], use: Key['use']) {
  const all = keys
    .filter((key) => key.use === use)
    .map(({ id, material }) => [id, Buffer.from(material, 'base64')] as const);
  const newest = all.at(-1);
  if (!newest) throw new Error(`The key ring has no key to ${use} with`);
  return { byId: new Map(all), id: newest[0], key: newest[1] };
}

const privateKeyOf = (key: Buffer) => createPrivateKey({ key, type: 'pkcs8', format: 'der' });
const publicKeyOf = (key: Buffer) => privateKeyOf(key).export({ format: 'jwk' }).x ?? '';

export function keyRingOf({ installationId, keys, since, adopted }: RingContents): KeyRing {
  const [sealing, macs, signing] = [keysFor(keys, 'seal'), keysFor(keys, 'mac'), keysFor(keys, 'sign')];
  const macOf = hmacWith(macs.key);
  const macsById = new Map([...macs.byId].map(([id, key]) => [id, hmacWith(key)]));
  const adoptedEvents = new HashSet(Buffer.from(adopted?.events ?? '', 'base64'));

  return {
    installationId,
    macKeyId: macs.id,
    macKeySince: since,
    sealKeyId: sealing.id,
    publicKeys: [...(adopted?.publicKeys ?? []), ...[...signing.byId.values()].map(publicKeyOf)],
    has: (keyId) => sealing.byId.has(keyId) || macs.byId.has(keyId),

    mac: (hash) => ({ keyId: macs.id, mac: macOf(hash) }),
    verifies(hash, keyId, mac) {
      const expected = macsById.get(keyId)?.(hash);
      return expected === undefined ? adoptedEvents.has(hash) : isSameMac(expected, mac);
    },

    seal: (plain, binding) => Buffer.concat([Buffer.from(sealing.id, 'hex'), encrypt(sealing.key, plain, binding)]),
    open(sealed, binding) {
      const key = sealing.byId.get(Buffer.from(sealed.subarray(0, KEY_ID_BYTES)).toString('hex'));
      return key && decrypt(key, sealed.subarray(KEY_ID_BYTES), binding);
    },

    sign: (text) => ({
      publicKey: publicKeyOf(signing.key),
      signature: sign(null, Buffer.from(text), privateKeyOf(signing.key)).toString('base64url'),
    }),
    derive: (purpose) => new Uint8Array(hkdfSync('sha256', macs.key, installationId, purpose, 32)),
  };
}
