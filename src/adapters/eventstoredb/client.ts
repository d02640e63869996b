import { EventStoreDBClient, type SingleNodeOptions } from '@eventstore/db-client';
import type { Address } from './address.js';

/** The official client, kept off the paths on which it can hang or end the process. */
export class Client extends EventStoreDBClient {
  /**
   * Keeps appends off `batchAppend`, the only feature that the client would ask about here. That path has no deadline
   * of its own, and throws outside any promise when one connection breaks while an append waits on another.
   */
  protected override supports = (): Promise<boolean> => Promise.resolve(false);

  #channel: ReturnType<Client['getChannel']> | undefined;

  constructor({ nodes, channel, credentials }: Address) {
    // The constructor takes each of the three forms, but has no overload for their union.
    super(nodes as SingleNodeOptions, channel, credentials);
    const { getChannel, handleError } = this;
    this.getChannel = () => (this.#channel = getChannel());
    // The client does not await this, and it rejects when the search for a new leader fails.
    this.handleError = (client, error) => handleError(client, error).catch(() => undefined);
  }

  /** `dispose` cancels the reads, but leaves the connection open. */
  async close(): Promise<void> {
    await this.dispose();
    void this.#channel?.then(
      (channel) => channel.close(),
      () => undefined,
    );
  }
}
