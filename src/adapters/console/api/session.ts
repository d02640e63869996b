import * as t from 'io-ts';
import { SignInOption } from '../../../application/api/sign-in.js';
import { struct } from '../../../domain/codec.js';
import { Stored } from './stored.js';

const Session = struct(
  { tenant: t.string, token: t.string },
  { signedInWith: SignInOption, refreshToken: t.string, expiresAt: t.number },
);
export type Session = t.TypeOf<typeof Session>;

/** It belongs to one tab and is no cookie, so a request that another site causes does not carry it. */
export const session = new Stored<Session>('sessionStorage', 'session', Session);
/** Why the sign-in page is shown, if it was not asked for. */
export const signInNotice = new Stored('sessionStorage', 'notice', t.string);

export function endSession(notice?: string): void {
  signInNotice.set(notice);
  session.set(undefined);
}

const RENEW_WITHIN_MS = 30_000;
let renewal: Promise<void> | undefined;

async function renew(old: Session, option: SignInOption, refreshToken: string): Promise<void> {
  const issuer = await import('./issuer.js');
  // If that fails, the old token serves until the gateway refuses it.
  const tokens = await issuer.refresh(option, refreshToken).catch(() => undefined);
  if (tokens && session.get() === old) session.set({ ...old, ...tokens });
}

/** Requests share one renewal, since a refresh token may work only once. */
export async function freshSession(): Promise<Session> {
  const old = session.get();
  if (old?.signedInWith && old.refreshToken && (old.expiresAt ?? Infinity) < Date.now() + RENEW_WITHIN_MS)
    await (renewal ??= renew(old, old.signedInWith, old.refreshToken).finally(() => (renewal = undefined)));
  const current = session.get();
  if (!current) throw new Error('You are signed out.');
  return current;
}

export async function signOut(): Promise<void> {
  const { signedInWith, refreshToken } = session.get() ?? {};
  endSession();
  if (!signedInWith || !refreshToken) return;
  try {
    await (await import('./issuer.js')).revoke(signedInWith, refreshToken);
  } catch {
    signInNotice.set('You are signed out here, but your identity provider could not be told.');
  }
}
