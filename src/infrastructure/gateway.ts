import { setTimeout as sleep } from 'node:timers/promises';
import type { Secret } from '../domain/secret.js';
import { createHttpServer, listen } from './http-server.js';
import { endKeepAlive, stopListening } from './leave-traffic.js';
import type { Gateway } from './library/options.js';
import { openCore, type Core, type CoreOptions } from './open-core.js';

export type RunOptions = Omit<CoreOptions, 'publicUrl'>;

/** After the calls have ended: time for their last bytes, and for management requests under way. */
const LAST_WORDS_MS = 2000;

export function printAdminToken(token: Secret): void {
  console.log(
    `This is the token of the user admin. It is shown only this once.\n\n  export GATEHOUSE_TOKEN=${token.reveal()}\n`,
  );
}

/** A gateway that must stop would not hear of a revoked token, so its calls get no grace. */
export const endCalls = (core: Core): Promise<void> => core.http.services.openCalls.drain(0);

/** A gateway with a server of its own, from options that have been checked. */
export async function runGateway({ onAdminToken = printAdminToken, ...options }: RunOptions): Promise<Gateway> {
  const { settings } = options;
  let url = '';
  let closing: Promise<void> | undefined;
  const publicUrl = (): string => settings.publicUrl ?? url;
  const core = await openCore({ ...options, onAdminToken, publicUrl });
  try {
    const unreadiness = async () => (closing ? ({ type: 'ShuttingDown' } as const) : core.http.unreadiness());
    const { app } = await createHttpServer(settings, { ...core.http, unreadiness });
    url = await listen(app, settings);

    const closeAfter = async (delayMs: number): Promise<void> => {
      endKeepAlive(app.server);
      await sleep(delayMs);
      await stopListening(app.server, settings.shutdownGrace);
      await core.drain();
      await Promise.race([app.close(), sleep(LAST_WORDS_MS, undefined, { ref: false })]);
      app.server.closeAllConnections();
      await core.close();
    };
    const mustStop = core.mustStop.then(async (cause) => {
      await endCalls(core);
      await (closing ??= closeAfter(0)).catch(() => undefined);
      return cause;
    });
    return { url, publicUrl: publicUrl(), mustStop, close: () => (closing ??= closeAfter(settings.shutdownDelay)) };
  } catch (error) {
    await core.close().catch(() => undefined);
    throw error;
  }
}
