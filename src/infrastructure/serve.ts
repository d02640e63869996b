import { setFlagsFromString } from 'node:v8';
import { createGateway } from './gateway.js';
import { readSettings, type Flags } from './settings/settings.js';

/** Runs the gateway in the foreground until it is told to stop. Its log goes to stderr. */
export async function serve(flags: Flags): Promise<void> {
  // V8 counts the buffers of large bodies against a small heap's limit, and would then run a full collection for every
  // few of them. This pins the limit at the most that it ever allows by itself.
  setFlagsFromString('--heap-growing-percent=300');

  // npm passes on a signal that the terminal has already sent to us, so a repeat must not cut the shutdown short.
  const stop = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));

  const gateway = await createGateway({
    settings: readSettings(flags, process.env),
    onAdminToken(token) {
      console.log(
        `This is the token of the user admin. It is shown only this once.\n\n  export GATEHOUSE_TOKEN=${token.reveal()}\n`,
      );
    },
  });
  console.log(`Gatehouse is listening on ${gateway.url}`);
  await stop;
  await gateway.close();
}
