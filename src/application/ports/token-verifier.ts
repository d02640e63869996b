/** Whom a token stands for. */
export interface Bearer {
  /** What identifies them for good at the issuer. Never a name or an address that could pass to someone else. */
  readonly subject: string;
  /** For display. By default the subject. */
  readonly name?: string;
  /** By default `user`. */
  readonly kind?: 'user' | 'application';
  /** All the groups that they are in now. Group mappings turn these into roles. */
  readonly groups?: readonly string[];
  /** In milliseconds since 1970. */
  readonly expiresAt?: number;
}

/** One more issuer of tokens, of any form. The gateway's own tokens go on working, and are never shown to it. */
export interface TokenVerifier {
  /** Its name in group mappings. With a subject it makes an identity, so it must never change. */
  readonly issuer: string;
  /** Those that its tokens open, each as `organization/tenant`. */
  readonly tenants: readonly string[];
  /** Undefined for a token that it does not accept. It rejects if it cannot tell. */
  verify(token: string): Promise<Bearer | undefined>;
}
