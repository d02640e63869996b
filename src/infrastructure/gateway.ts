import { setTimeout as sleep } from 'node:timers/promises';
import { createHttpServer, listen } from './http-server.js';
import { openCore, type CoreOptions } from './open-core.js';

export type GatewayOptions = Omit<CoreOptions, 'publicUrl'>;

export interface Gateway {
  /** Where it listens. */
  readonly url: string;
  readonly publicUrl: string;
  /** Resolves, to the cause, if it must not go on serving. Whoever runs it then closes it. */
  readonly mustStop: Promise<string>;
  /** Lets open calls finish within the grace period, and closes the stores. */
  close(): Promise<void>;
}

/** After the calls have ended: time for their last bytes, and for management requests under way. */
const LAST_WORDS_MS = 2000;

/** Opens the stores, replays the configuration and starts listening. */
export async function createGateway(options: GatewayOptions): Promise<Gateway> {
  const { settings } = options;
  let url = '';
  let closing: Promise<void> | undefined;
  const publicUrl = (): string => settings.publicUrl ?? url;
  const core = await openCore({ ...options, publicUrl });
  try {
    const { app } = await createHttpServer(settings, core.http);
    url = await listen(app, settings);

    const close = async (): Promise<void> => {
      await core.drain();
      await Promise.race([app.close(), sleep(LAST_WORDS_MS, undefined, { ref: false })]);
      app.server.closeAllConnections();
      await core.close();
    };
    return { url, publicUrl: publicUrl(), mustStop: core.mustStop, close: () => (closing ??= close()) };
  } catch (error) {
    await core.close().catch(() => undefined);
    throw error;
  }
}
