import { runGateway } from './gateway.js';
import { makeRoomForBuffers } from './heap.js';
import { withAdaptersIn } from './library/adapter-module.js';
import { readSettings, type Flags } from './settings/settings.js';
import { flagOf, variableOf } from './settings/table.js';
import { StartupError } from './startup-error.js';

export type ServeFlags = Flags & { readonly adapters?: string };

/** Runs the gateway in the foreground until it is told to stop. Its log goes to stderr. */
export async function serve(flags: ServeFlags): Promise<void> {
  makeRoomForBuffers();

  // npm passes on a signal that the terminal has already sent to us, so a repeat must not cut the shutdown short.
  const stop = new Promise<undefined>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => resolve(undefined));
  });

  const settings = readSettings(flags, process.env);
  for (const name of ['database', 'eventStore'] as const) {
    if (flags[name] === undefined || !settings[name]?.hasPassword) continue;
    console.error(
      `Every user of this machine can read the password in ${flagOf(name)}. Set ${variableOf(name)} instead.`,
    );
  }

  await withAdaptersIn(flags.adapters, async (adapters) => {
    const gateway = await runGateway({ settings, adapters });
    console.log(`Gatehouse is listening on ${gateway.url}`);
    const cause = await Promise.race([stop, gateway.mustStop]);
    if (cause !== undefined) throw new StartupError(cause);
    await gateway.close();
  });
}
