import * as t from 'io-ts';
import { SIGN_IN_PATH, SignInOption, SignInOptions } from '../../../application/api/sign-in.js';
import { struct } from '../../../domain/codec.js';
import { pathTo, signIn } from '../api/client.js';
import { failureOf, GATEWAY, jsonOf, messageOf, problemIn, reach } from '../api/gateway.js';
import { signInNotice } from '../api/session.js';
import { Stored } from '../api/stored.js';
import { currentPlace, navigate } from '../shell/location.js';

/** Only the tab that began a sign-in can finish it, so nobody can sign another in as themselves by a link. */
const begun = new Stored(
  'sessionStorage',
  'sign-in',
  struct({ tenant: t.string, option: SignInOption, state: t.string, verifier: t.string, place: t.string }),
);

export async function issuersOf(tenant: string): Promise<readonly SignInOption[]> {
  const response = await reach(pathTo(SIGN_IN_PATH, tenant));
  const body = await jsonOf(response);
  if (SignInOptions.is(body)) return body.issuers;
  throw failureOf(response, body);
}

function explain(cause: unknown, { issuer }: SignInOption): string {
  if (problemIn(cause)) return messageOf(cause);
  // A browser does not say whether it was the network, or the issuer's CORS or the page's own policy.
  if (cause instanceof TypeError)
    return `${issuer} could not be reached from this page. It must allow requests from ${GATEWAY.origin}, and have its token endpoint at its own origin.`;
  const code = t.type({ error: t.string }).is(cause) && /^\w{1,64}$/.test(cause.error) ? ` (${cause.error})` : '';
  return `Signing in with ${issuer} failed: ${messageOf(cause)}${code}.`;
}

export async function beginSignIn(tenant: string, option: SignInOption): Promise<void> {
  if (!isSecureContext)
    throw new Error('Browsers allow this sign-in only over https. Use a token, or an https address.');
  const { url, ...checks } = await (await import('../api/issuer.js')).begin(option).catch((cause: unknown) => {
    throw new Error(explain(cause, option), { cause });
  });
  begun.set({ tenant, option, ...checks, place: currentPlace() });
  location.assign(url);
}

/** Takes the browser's return from the issuer, if that is what this page load is. */
export async function finishSignIn(): Promise<void> {
  const query = location.search;
  if (!new URLSearchParams(query).has('state')) return;
  const started = begun.take();
  // This takes the code out of the address bar and the history.
  navigate(started?.place ?? '/', { replace: true });
  if (!started) return signInNotice.set('That sign-in was not begun in this tab. Sign in again.');
  const { tenant, option } = started;
  try {
    const tokens = await (await import('../api/issuer.js')).redeem(option, query, started);
    await signIn({ tenant, signedInWith: option, ...tokens });
  } catch (cause) {
    signInNotice.set(explain(cause, option));
  }
}
