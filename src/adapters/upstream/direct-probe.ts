import type { LookupAddress } from 'node:dns';
import { isIP, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { TLSSocket } from 'node:tls';
import { promisify } from 'node:util';
import type { buildConnector } from 'undici';
import type { DialFindings, PathProbe } from '../../application/ports/path-probe.js';
import type { Target } from '../../application/ports/upstream.js';
import { bareHostOf } from '../../domain/network/address.js';
import { hostPortOf } from '../../domain/network/guard.js';
import {
  ACCEPTS,
  certificateFinding,
  dnsFailure,
  GATEWAY,
  IS_LITERAL,
  IS_PLAIN,
  passed,
  RESOLVES,
  tcpFailure,
  tlsFailure,
} from './dial-findings.js';
import { GuardRefusal, type GuardedDispatchers, type Resolver } from './guarded-dispatchers.js';

const PERMITTED = passed('The network guard permits the address.');

/** The system's resolver takes no signal, and may try for minutes. */
async function within<A>(milliseconds: number, work: Promise<A>): Promise<A> {
  const done = new AbortController();
  const late = sleep(milliseconds, undefined, done).then(() => {
    throw Object.assign(new Error('No answer in time'), { code: 'ETIMEDOUT' });
  });
  return Promise.race([work, late]).finally(() => done.abort());
}

/** Takes apart the dialling that a call does in one go, with the same resolver, guard and authorities. */
export class DirectProbe implements PathProbe {
  constructor(
    private readonly dispatchers: GuardedDispatchers,
    private readonly resolve: Resolver,
    private readonly now: () => number,
  ) {}

  async probe({ tenant, origin, timeouts }: Omit<Target, 'path'>): Promise<DialFindings> {
    const url = new URL(origin);
    const hostname = bareHostOf(url);
    let answers: readonly LookupAddress[] = [];
    let dns = IS_LITERAL;
    if (isIP(hostname) === 0) {
      try {
        answers = await within(timeouts.connectMs, this.resolve(hostname));
        dns = RESOLVES;
      } catch (error) {
        return { dns: dnsFailure(GATEWAY, error) };
      }
    }

    const connector = this.dispatchers.connector(tenant, origin, timeouts.connectMs, () => Promise.resolve(answers));
    const connect = promisify(connector) as (options: buildConnector.Options) => Promise<Socket>;
    const address = { hostname, host: url.host, port: hostPortOf(url).replace(/.*:/, '') };
    let socket: Socket;
    try {
      socket = await connect({ ...address, protocol: 'http:' });
    } catch (error) {
      if (!(error instanceof GuardRefusal)) return { dns, guard: PERMITTED, tcp: tcpFailure(GATEWAY, error) };
      const detail = 'The network guard refuses the address, so nothing was dialled.';
      return { dns, guard: { outcome: 'failed', detail, fix: error.message } };
    }

    const connected = { dns, guard: PERMITTED, tcp: ACCEPTS };
    try {
      if (url.protocol === 'http:') return { ...connected, tls: IS_PLAIN };
      const secure = await connect({ ...address, protocol: 'https:', httpSocket: socket });
      if (!(secure instanceof TLSSocket)) throw new TypeError('The connector began no TLS session');
      const expiresAt = Date.parse(secure.getPeerCertificate().valid_to);
      secure.destroy();
      return { ...connected, tls: certificateFinding(expiresAt, this.now()) };
    } catch (error) {
      return { ...connected, tls: tlsFailure(GATEWAY, error) };
    } finally {
      socket.destroy();
    }
  }
}
