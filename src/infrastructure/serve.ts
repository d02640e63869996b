import { createGateway } from './gateway.js';
import { makeRoomForBuffers } from './heap.js';
import { readSettings, type Flags } from './settings/settings.js';
import { flagOf, variableOf } from './settings/table.js';
import { StartupError } from './startup-error.js';

/** Runs the gateway in the foreground until it is told to stop. Its log goes to stderr. */
export async function serve(flags: Flags): Promise<void> {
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

  const gateway = await createGateway({
    settings,
    onAdminToken(token) {
      console.log(
        `This is the token of the user admin. It is shown only this once.\n\n  export GATEHOUSE_TOKEN=${token.reveal()}\n`,
      );
    },
  });
  console.log(`Gatehouse is listening on ${gateway.url}`);
  const cause = await Promise.race([stop, gateway.mustStop]);
  await gateway.close();
  if (cause !== undefined) throw new StartupError(cause);
}
