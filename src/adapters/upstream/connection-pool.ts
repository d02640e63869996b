import { Client, type buildConnector } from 'undici';
import type { Tunnel } from '../../application/ports/relay-links.js';

export interface Connection {
  readonly client: Client;
  /** undici takes a reset for the proper end of a reply that ends with its connection, so resets are noted here. */
  wasReset: boolean;
  isIdle: boolean;
  /** It goes through a relay's client that is stopping, and so carries no further call. */
  isRetired: boolean;
  /** The call that it carries. */
  user: { tick(): void } | undefined;
}

/**
 * The connections to one destination, each carrying one call at a time. undici's own pool looks through all its busy
 * connections on each request, which thousands of open streams would make every call pay for.
 */
export class ConnectionPool {
  /** The most recently used comes last and is taken first, so that spare ones time out. */
  readonly #idle: Connection[] = [];
  readonly #all = new Set<Connection>();

  constructor(
    readonly origin: string,
    private readonly connect: buildConnector.connector,
  ) {}

  take(): Connection {
    const connection = this.#idle.pop() ?? this.#open();
    connection.isIdle = false;
    return connection;
  }

  release(connection: Connection): void {
    if (connection.isRetired) return this.discard(connection);
    connection.isIdle = true;
    connection.user = undefined;
    this.#idle.push(connection);
  }

  discard(connection: Connection): void {
    if (connection.isIdle) this.#idle.splice(this.#idle.indexOf(connection), 1);
    connection.isIdle = false;
    if (this.#all.delete(connection)) void connection.client.destroy();
  }

  tick(): void {
    for (const { user } of this.#all) user?.tick();
  }

  close(): void {
    for (const connection of this.#all) this.discard(connection);
  }

  #retire(connection: Connection): void {
    connection.isRetired = true;
    if (connection.isIdle) this.discard(connection);
  }

  #open(): Connection {
    const connect: buildConnector.connector = (options, callback) =>
      this.connect(options, (...outcome) => {
        connection.wasReset = false;
        connection.isRetired = (outcome[1] as Partial<Tunnel<object>> | null)?.isRetired === true;
        outcome[1]?.once('error', () => (connection.wasReset = true)).once('retire', () => this.#retire(connection));
        callback(...outcome);
      });
    const client = new Client(this.origin, { connect, headersTimeout: 0, bodyTimeout: 0 });
    const connection: Connection = { client, wasReset: false, isIdle: false, isRetired: false, user: undefined };
    client.on('disconnect', () => {
      if (connection.isIdle) this.discard(connection);
    });
    this.#all.add(connection);
    return connection;
  }
}
