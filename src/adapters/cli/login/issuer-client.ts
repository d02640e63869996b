import * as oidc from 'openid-client';
import type { SignInOption } from '../../../application/api/sign-in.js';
import { isSafeEndpoint } from '../../../domain/access/issuer-url.js';
import { CommandError } from '../command-error.js';
import { explain, guardedFetch } from './issuer-fetch.js';
import type { Login } from './saved-login.js';

const TIMEOUT_SECONDS = 10;

export type Tokens = Pick<Login, 'token' | 'refreshToken' | 'expiresAt'>;

/** Where the person must go, and how the sign-in ends once they have been there. */
interface Started<Finish> {
  readonly url: string;
  readonly finish: Finish;
}

function tokensOf(reply: oidc.TokenEndpointResponse, earlierRefreshToken?: string): Tokens {
  const { access_token: token, refresh_token: refreshToken = earlierRefreshToken, expires_in: seconds } = reply;
  if (!/^[!-~]+$/.test(token)) throw new CommandError("The issuer's access token cannot be sent in a header.");
  return { token, refreshToken, expiresAt: seconds === undefined ? undefined : Date.now() + seconds * 1000 };
}

/** The command line as a public client of an issuer. */
export class IssuerClient {
  private constructor(
    private readonly config: oidc.Configuration,
    private readonly option: SignInOption,
  ) {}

  static async discover(option: SignInOption): Promise<IssuerClient> {
    const { issuer, clientId } = option;
    const config = await oidc
      .discovery(new URL(issuer), clientId, undefined, oidc.None(), {
        timeout: TIMEOUT_SECONDS,
        [oidc.customFetch]: guardedFetch(issuer),
        // eslint-disable-next-line @typescript-eslint/no-deprecated -- `guardedFetch` allows http on loopback alone
        execute: [oidc.allowInsecureRequests],
      })
      .catch(explain(issuer, 'Check the address with the operator of the gateway'));
    return new IssuerClient(config, option);
  }

  /** The authorization code flow, with PKCE. `finish` takes the URL that the browser came back to. */
  async startInBrowser(redirectUri: string, state: string): Promise<Started<(returned: URL) => Promise<Tokens>>> {
    const pkceCodeVerifier = oidc.randomPKCECodeVerifier();
    const url = oidc.buildAuthorizationUrl(this.config, {
      ...this.#resource,
      scope: this.option.scope,
      redirect_uri: redirectUri,
      state,
      code_challenge: await oidc.calculatePKCECodeChallenge(pkceCodeVerifier),
      code_challenge_method: 'S256',
    });
    const checks = { pkceCodeVerifier, expectedState: state };
    return {
      url: this.#toVisit(url.href),
      finish: (returned) =>
        oidc.authorizationCodeGrant(this.config, returned, checks, this.#resource).then(tokensOf, this.#explain),
    };
  }

  async startOnDevice(): Promise<Started<() => Promise<Tokens>> & { readonly code: string }> {
    if (this.config.serverMetadata().device_authorization_endpoint === undefined)
      throw new CommandError('The issuer offers no device flow. Sign in without --device, or use --with-token.');
    const started = await oidc
      .initiateDeviceAuthorization(this.config, { ...this.#resource, scope: this.option.scope })
      .catch(this.#explain);
    return {
      url: this.#toVisit(started.verification_uri),
      code: started.user_code.slice(0, 64),
      finish: () =>
        oidc.pollDeviceAuthorizationGrant(this.config, started, this.#resource).then(tokensOf, this.#explain),
    };
  }

  async refresh(refreshToken: string): Promise<Tokens> {
    const reply = await oidc.refreshTokenGrant(this.config, refreshToken, this.#resource).catch(this.#explain);
    return tokensOf(reply, refreshToken);
  }

  /** Not every issuer has a way to. */
  async revoke(refreshToken: string): Promise<boolean> {
    if (this.config.serverMetadata().revocation_endpoint === undefined) return false;
    await oidc.tokenRevocation(this.config, refreshToken, { token_type_hint: 'refresh_token' });
    return true;
  }

  get #resource(): Record<string, string> {
    return this.option.resource === undefined ? {} : { resource: this.option.resource };
  }

  get #explain() {
    return explain(this.option.issuer, 'Run "gatehouse login" again');
  }

  /** What is handed to a browser must be a web page, and not whatever else the system can open. */
  #toVisit(url: string): string {
    if (isSafeEndpoint(url, this.option.issuer)) return new URL(url).href;
    throw new CommandError("The issuer's sign-in page is not at an https URL.");
  }
}
