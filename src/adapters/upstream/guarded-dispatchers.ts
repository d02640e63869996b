import { lookup, type LookupAddress } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { promisify } from 'node:util';
import { Agent, buildConnector, Pool, type Dispatcher } from 'undici';
import { guardAdvice, hostPortOf, type NetworkGuard } from '../../domain/network/guard.js';

export type Resolver = (hostname: string) => Promise<readonly LookupAddress[]>;
export const systemResolver: Resolver = (hostname) => promisify(lookup)(hostname, { all: true });

export class GuardRefusal extends Error {
  constructor(hostPort: string) {
    super(guardAdvice(hostPort));
  }
}

export interface DialOptions {
  readonly guardOf: (tenant: string) => NetworkGuard;
  readonly resolve: Resolver;
  /** Every authority to trust, if that is not just Node's own. */
  readonly authorities: string[] | undefined;
}

/** Gives the socket only the DNS answers that pass, so what was checked is what is dialled. */
const guardedLookup =
  (guard: NetworkGuard, hostPort: string, resolve: Resolver): LookupFunction =>
  (hostname, { all }, callback) => {
    resolve(hostname).then(
      (answers) => {
        const permitted = answers.filter(({ address }) => guard.permits(hostPort, address));
        const [first] = permitted;
        if (!first) callback(new GuardRefusal(hostPort), '');
        else if (all) callback(null, permitted);
        else callback(null, first.address, first.family);
      },
      (error: unknown) => callback(error as Error, ''),
    );
  };

/**
 * The only way out to a URL that an API user supplied. Connections must never be shared between tenants, since a
 * private address may be allowed to one and not to another.
 */
export class GuardedDispatchers {
  readonly #dispatchers = new Map<string, Dispatcher>();

  constructor(private readonly options: DialOptions) {}

  for(tenant: string, connectMs: number): Dispatcher {
    const key = `${tenant} ${connectMs}`;
    const factory = (origin: string | URL) => new Pool(origin, { connect: this.connector(tenant, origin, connectMs) });
    const dispatcher = this.#dispatchers.get(key) ?? new Agent({ factory });
    this.#dispatchers.set(key, dispatcher);
    return dispatcher;
  }

  /** For an adapter that keeps its connections itself. */
  connector(
    tenant: string,
    origin: string | URL,
    timeout: number,
    resolve = this.options.resolve,
  ): buildConnector.connector {
    const { guardOf, authorities: ca } = this.options;
    const [guard, hostPort] = [guardOf(tenant), hostPortOf(new URL(origin))];
    const lookup = guardedLookup(guard, hostPort, resolve);
    const connect = buildConnector({ timeout, ca, lookup, rejectUnauthorized: true });
    return (target, callback) => {
      // Node looks up no literal, so those are checked here.
      const isRefused = isIP(target.hostname) !== 0 && !guard.permits(hostPort, target.hostname);
      if (isRefused) queueMicrotask(() => callback(new GuardRefusal(hostPort), null));
      else connect(target, callback);
    };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
  }
}
