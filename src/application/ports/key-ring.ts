export interface KeyRing {
  readonly installationId: string;

  mac(hash: string): { readonly keyId: string; readonly mac: string };
  verifies(hash: string, keyId: string, mac: string): boolean;

  /** The result opens only with the same `binding`, so it cannot be passed off as another's. */
  seal(plain: string, binding: string): Uint8Array;
  open(sealed: Uint8Array, binding: string): string | undefined;
}
