import { SIGN_IN_PATH, SignInOptions, type SignInOption } from '../../../application/api/sign-in.js';
import { variable } from '../../../application/environment.js';
import { isSafeEndpoint } from '../../../domain/access/issuer-url.js';
import { Secret } from '../../../domain/secret.js';
import { ApiClient } from '../api-client.js';
import { CommandError } from '../command-error.js';
import { wholeNumber, type Anonymous } from '../command-group.js';
import { notGatehouse, pathTo, readJson, send } from '../http.js';
import { readText, STDIN } from '../read-text.js';
import { oneToken, readPlace, type Place } from '../target.js';
import { openBrowser, signInWithBrowser } from './browser.js';
import { IssuerClient, type Tokens } from './issuer-client.js';
import { SavedLogin, type Login } from './saved-login.js';

export interface LoginFlags {
  readonly withToken?: true;
  readonly device?: true;
  readonly browser: boolean;
  readonly issuer?: string;
  readonly port?: string;
}

async function chooseIssuer(place: Place, named: string | undefined): Promise<SignInOption> {
  const response = await send(place, { method: 'GET', path: pathTo(place, SIGN_IN_PATH) });
  const reply = await readJson(place, response);
  if (!SignInOptions.is(reply)) throw notGatehouse(place, response);
  if (reply.issuers.length === 0) {
    throw new CommandError(
      `The tenant ${place.org}/${place.tenant} has no issuer to sign in with. Check --org and --tenant, ` +
        'save a personal token with --with-token, or have the operator set --oidc-client-id.',
    );
  }
  const [option, another] = reply.issuers.filter(({ issuer }) => issuer === (named ?? issuer));
  if (!option || another)
    throw new CommandError(`Give --issuer, as one of ${reply.issuers.map(({ issuer }) => issuer).join(', ')}.`);
  if (isSafeEndpoint(option.issuer, place.url)) return option;
  throw new CommandError("The gateway's issuer is not at an https URL.");
}

async function signIn({ flags, terminal, environment }: Anonymous<LoginFlags>, option: SignInOption): Promise<Tokens> {
  const port = flags.port === undefined ? 0 : wholeNumber('--port', flags.port);
  if (port > 65535) throw new CommandError('--port must be 65535 at most.');
  const issuer = await IssuerClient.discover(option);
  if (flags.device) {
    const { url, code, finish } = await issuer.startOnDevice();
    terminal.remark(`To sign in, open ${url} on any device and enter the code ${code}`);
    return terminal.during(() => 'Waiting for the sign-in', finish());
  }
  return signInWithBrowser(issuer, port, (url) => {
    terminal.remark(`To sign in, open this in a browser on this machine: ${url}`);
    if (flags.browser) openBrowser(url, environment);
  });
}

async function obtain(invocation: Anonymous<LoginFlags>, place: Place): Promise<Tokens & Pick<Login, 'signIn'>> {
  const { flags, terminal } = invocation;
  if (flags.withToken) {
    if (process.stdin.isTTY) terminal.remark('Paste the token, then press Enter and Ctrl-D.');
    return { token: oneToken(await readText(STDIN, 'Standard input'), 'Standard input').reveal() };
  }
  const option = await chooseIssuer(place, flags.issuer);
  return { ...(await signIn(invocation, option)), signIn: option };
}

export async function logIn(invocation: Anonymous<LoginFlags>): Promise<void> {
  const { flags, environment, terminal, print } = invocation;
  const place = readPlace(flags, environment);
  const { url, org, tenant } = place;
  const tokens = await obtain(invocation, place);

  // A token that the gateway refuses must not replace a login that works.
  const me = await new ApiClient({ ...place, token: new Secret(tokens.token) }, terminal).send('whoAmI', {});
  await new SavedLogin(url, environment).update(() => Promise.resolve({ url, org, tenant, ...tokens }));
  print.line(me, `Logged in to ${org}/${tenant} at ${url} as ${me.name}.`);
  const overriding = ['GATEHOUSE_TOKEN', 'GATEHOUSE_TOKEN_FILE'].find((name) => variable(environment, name));
  if (overriding) terminal.remark(`${overriding} is set, and commands use that until you unset it.`);
}

export async function logOut({ flags, environment, terminal, print }: Anonymous): Promise<void> {
  const { url } = readPlace(flags, environment);
  const saved = new SavedLogin(url, environment);
  const login = await saved.read();
  // The file goes first, so that an issuer that is down cannot keep anyone logged in.
  await saved.update(() => Promise.resolve(undefined));
  print.line(
    { url, wasLoggedIn: login !== undefined },
    login ? `Logged out of ${url}.` : `There was no login for ${url}.`,
  );

  const { signIn: option, refreshToken } = login ?? {};
  if (login && !option) terminal.remark('The personal token itself stays valid until it is revoked.');
  if (!option || refreshToken === undefined) return;
  const isRevoked = await IssuerClient.discover(option)
    .then((issuer) => issuer.revoke(refreshToken))
    .catch(() => false);
  if (!isRevoked) terminal.remark('The refresh token was deleted here, but the issuer has not revoked it.');
}
