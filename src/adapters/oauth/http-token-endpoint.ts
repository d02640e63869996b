import type { JsonReply, JsonRequest } from '../../application/ports/json-exchange.js';
import type { TokenEndpoint, TokenRequest, TokenResult } from '../../application/ports/token-endpoint.js';
import type { DialFailure } from '../../domain/failure.js';
import { readTokenReply } from './token-reply.js';

/** For the whole exchange: calls are waiting for it. */
const DEADLINE_MS = 15_000;

export interface Dialling {
  /** Must go through the tenant's network guard, follow no redirect, and limit the size of the reply. */
  readonly post: (tenant: string, request: JsonRequest, signal: AbortSignal) => Promise<JsonReply>;
  readonly failureOf: (error: unknown, origin: string) => DialFailure;
}

/** RFC 6749 has a client's id and secret form-encoded before they are joined for `Basic`. */
const formEncoded = (text: string): string => new URLSearchParams({ _: text }).toString().slice('_='.length);

function formOf({ url, headers, clientId, clientSecret, clientAuthentication, grant }: TokenRequest): JsonRequest {
  const secret = clientSecret?.reveal() ?? null;
  const basic =
    secret !== null && clientAuthentication === 'basic' && btoa(`${formEncoded(clientId)}:${formEncoded(secret)}`);
  const fields = Object.entries(basic ? grant : { ...grant, client_id: clientId, client_secret: secret });
  return {
    url: url.href,
    headers: {
      ...headers,
      'content-type': 'application/x-www-form-urlencoded',
      ...(basic && { authorization: `Basic ${basic}` }),
    },
    body: new URLSearchParams(fields.filter((field): field is [string, string] => field[1] !== null)).toString(),
  };
}

export class HttpTokenEndpoint implements TokenEndpoint {
  constructor(
    private readonly dialling: Dialling,
    private readonly deadlineMs = DEADLINE_MS,
  ) {}

  async request(request: TokenRequest): Promise<TokenResult> {
    const { origin } = request.url;
    const signal = AbortSignal.timeout(this.deadlineMs);
    try {
      const reply = readTokenReply(await this.dialling.post(request.tenant, formOf(request), signal));
      if (reply.outcome === 'issued') return reply;
      const { outcome, what } = reply;
      return { outcome, problem: `its token endpoint ${what}`, detail: `the token endpoint at ${origin} ${what}` };
    } catch (error) {
      const failure = this.dialling.failureOf(error, origin);
      const failed = (problem: string, detail: string) => ({ outcome: 'failed', problem, detail }) as const;
      if (signal.aborted || failure.type === 'AgentTimedOut') {
        return failed(
          'its token endpoint did not answer in time',
          `the token endpoint at ${origin} did not answer in time`,
        );
      }
      return failure.type === 'AgentGuarded'
        ? failed(
            'the network guard refused its token endpoint',
            `the network guard refused the token URL: ${failure.detail}`,
          )
        : failed(
            'its token endpoint could not be reached',
            `the token endpoint could not be reached at ${failure.detail}`,
          );
    }
  }
}
