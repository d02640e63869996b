import { createPublicKey, verify } from 'node:crypto';
import type { Signature } from '../ports/key-ring.js';

const keyOf = (publicKey: string) =>
  createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x: publicKey }, format: 'jwk' });

export const pemOf = (publicKey: string): string => keyOf(publicKey).export({ type: 'spki', format: 'pem' }).toString();

/** Every Ed25519 key in the text, however it has been wrapped and indented. */
export const publicKeysIn = (text: string): string[] =>
  [...text.matchAll(/-----BEGIN PUBLIC KEY-----([^-]*)-----END PUBLIC KEY-----/g)].flatMap(([, body = '']) => {
    try {
      const key = createPublicKey({ key: Buffer.from(body, 'base64'), type: 'spki', format: 'der' });
      return key.asymmetricKeyType === 'ed25519' ? (key.export({ format: 'jwk' }).x ?? []) : [];
    } catch {
      return [];
    }
  });

export function isSignatureOf(text: string, { publicKey, signature }: Signature): boolean {
  const bytes = Buffer.from(signature, 'base64url');
  // Its last character has bits to spare, which would let several spellings pass.
  return bytes.toString('base64url') === signature && verify(null, Buffer.from(text), keyOf(publicKey), bytes);
}
