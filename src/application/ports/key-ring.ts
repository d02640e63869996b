export interface Signature {
  /** Ed25519: its 32 bytes in base64url, as the signature's 64 are. */
  readonly publicKey: string;
  readonly signature: string;
}

/** The installation's keys. New writes use the newest of each kind, and a rotation adds newer ones. */
export interface KeyRing {
  readonly installationId: string;
  readonly macKeyId: string;
  /** How many events the log had when that key came into use. No later one may have an earlier key. */
  readonly macKeySince: number;
  readonly sealKeyId: string;
  /** Of every signing key that the installation has had. */
  readonly publicKeys: readonly string[];

  /** False for a key that went with a lost master key. */
  has(keyId: string): boolean;

  /** `hash` is a SHA-256 in hex. */
  mac(hash: string): { readonly keyId: string; readonly mac: string };
  verifies(hash: string, keyId: string, mac: string): boolean;

  /** The result opens only with the same `binding`, so it cannot be passed off as another's. */
  seal(plain: string, binding: string): Uint8Array;
  open(sealed: Uint8Array, binding: string): string | undefined;

  sign(text: string): Signature;

  /** A key of 32 bytes for one purpose. A rotation changes it, which voids whatever was made with it. */
  derive(purpose: string): Uint8Array;
}
