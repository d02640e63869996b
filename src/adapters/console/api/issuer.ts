// The console as a public client of an OpenID Connect issuer. It is loaded only for those who sign in with one.
import * as oidc from 'openid-client';
import type { SignInOption } from '../../../application/api/sign-in.js';
import { isSafeEndpoint } from '../../../domain/access/issuer-url.js';
import { GATEWAY } from './gateway.js';

const TIMEOUT_SECONDS = 10;

const discover = ({ issuer, clientId }: SignInOption) =>
  oidc.discovery(new URL(issuer), clientId, undefined, oidc.None(), {
    timeout: TIMEOUT_SECONDS,
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- the gateway accepts an http issuer on loopback alone
    execute: issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : [],
  });

const resourceOf = ({ resource }: SignInOption): Record<string, string> => (resource === undefined ? {} : { resource });

const tokensOf = ({ access_token, refresh_token, expires_in }: oidc.TokenEndpointResponse) => ({
  token: access_token,
  ...(refresh_token !== undefined && { refreshToken: refresh_token }),
  ...(expires_in !== undefined && { expiresAt: Date.now() + expires_in * 1000 }),
});

/** The authorization code flow, with PKCE. */
export async function begin(option: SignInOption) {
  const [state, verifier] = [oidc.randomState(), oidc.randomPKCECodeVerifier()];
  const { href: url } = oidc.buildAuthorizationUrl(await discover(option), {
    ...resourceOf(option),
    scope: option.scope,
    redirect_uri: GATEWAY.href,
    state,
    code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
    code_challenge_method: 'S256',
  });
  if (!isSafeEndpoint(url, option.issuer)) throw new Error('its sign-in page is not at an https URL');
  return { url, state, verifier };
}

export async function redeem(option: SignInOption, query: string, begun: { state: string; verifier: string }) {
  const checks = { pkceCodeVerifier: begun.verifier, expectedState: begun.state };
  const returned = new URL(query, GATEWAY);
  return tokensOf(await oidc.authorizationCodeGrant(await discover(option), returned, checks, resourceOf(option)));
}

export const refresh = async (option: SignInOption, refreshToken: string) =>
  tokensOf(await oidc.refreshTokenGrant(await discover(option), refreshToken, resourceOf(option)));

/** Not every issuer has a way to. */
export async function revoke(option: SignInOption, refreshToken: string): Promise<void> {
  const config = await discover(option);
  if (config.serverMetadata().revocation_endpoint !== undefined)
    await oidc.tokenRevocation(config, refreshToken, { token_type_hint: 'refresh_token' });
}
