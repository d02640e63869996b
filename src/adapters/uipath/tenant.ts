import * as t from 'io-ts';
import { noReply, type JsonExchange, type JsonReply } from '../../application/ports/json-exchange.js';
import { nullable } from '../../domain/codec.js';
import { Secret } from '../../domain/secret.js';
import { BearerToken, reply } from './replies.js';

export interface TenantOptions {
  /** As in `https://cloud.uipath.com/organization/tenant`. */
  readonly url: string;
  readonly clientId: string;
  readonly clientSecret: Secret;
  readonly scope: string;
}

interface Grant {
  readonly token: Secret;
  readonly renewAt: number;
}

const Granted = reply({ access_token: BearerToken }, { expires_in: nullable(t.number) });

const MARGIN_SECONDS = 60;
const ASSUMED_SECONDS = 300;

/** One UiPath tenant, asked as the operator's external application. */
export class Tenant {
  #grant: Grant | undefined;
  #signingIn: Promise<Grant | JsonReply> | undefined;

  constructor(
    private readonly exchange: JsonExchange,
    private readonly options: TenantOptions,
    private readonly now: () => number,
  ) {}

  /** Every request here only reads, so one whose token was refused is sent once more with a new one. */
  async ask(folder: string, path: string, json?: object): Promise<JsonReply> {
    const body = json && JSON.stringify(json);
    const headers = { 'x-uipath-folderkey': folder, ...(json && { 'content-type': 'application/json' }) };
    for (let tries = 0; tries < 2; tries++) {
      const grant = await this.#currentGrant();
      if (!('token' in grant)) return grant;
      const authorization = `Bearer ${grant.token.reveal()}`;
      const url = `${this.options.url}/${path}`;
      const answer = await this.exchange({ url, headers: { ...headers, authorization }, body });
      if (answer.status !== 401) return answer;
      // Another request may have replaced it already.
      if (this.#grant === grant) this.#grant = undefined;
    }
    return noReply("it refused the gateway's token. Check --uipath-url and --uipath-scope");
  }

  async #currentGrant(): Promise<Grant | JsonReply> {
    if (this.#grant && this.now() < this.#grant.renewAt) return this.#grant;
    return (this.#signingIn ??= this.#signIn().finally(() => (this.#signingIn = undefined)));
  }

  async #signIn(): Promise<Grant | JsonReply> {
    const { url, clientId, clientSecret, scope } = this.options;
    const askedAt = this.now();
    const form = { grant_type: 'client_credentials', client_id: clientId, client_secret: clientSecret.reveal(), scope };
    const { status, body, problem } = await this.exchange({
      url: new URL('/identity_/connect/token', url).href,
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
      body: new URLSearchParams(form).toString(),
    });
    if (status === 400 || status === 401) return noReply("it refused the gateway's client id, secret or scope");
    if (status !== 200 || !Granted.is(body)) return noReply(`the gateway could not sign in, since ${problem}`);

    const seconds = body.expires_in ?? ASSUMED_SECONDS;
    const renewAt = askedAt + 1000 * (seconds - Math.min(MARGIN_SECONDS, seconds / 2));
    return (this.#grant = { token: new Secret(body.access_token), renewAt });
  }
}
