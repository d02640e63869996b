import { variable } from '../../application/environment.js';
import { messageOf } from '../../application/effects.js';
import { Secret } from '../../domain/secret.js';
import { SETTINGS } from '../settings/table.js';
import { StartupError } from '../startup-error.js';
import { startSampleAgent } from './sample-agent.js';

async function start(port: string, key: Secret | undefined) {
  try {
    return await startSampleAgent(SETTINGS.port.read(port), key);
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new StartupError(
      isTaken ? `Port ${port} is in use. Choose another with --port.` : `--port: ${messageOf(error)}`,
    );
  }
}

/** Runs the sample agent in the foreground. It keeps nothing, so a signal may simply end it. */
export async function runSampleAgent({ port }: { readonly port: string }): Promise<void> {
  const key = variable(process.env, 'SAMPLE_AGENT_KEY');
  const { host, url } = await start(port, key === undefined ? undefined : new Secret(key));
  const header = key === undefined ? '' : ' --header "Authorization:Bearer $SAMPLE_AGENT_KEY"';
  console.log(`The sample agent is listening on ${url}

That is a private address, so the gateway must be started with leave to call it:

  gatehouse serve --allow-private ${host}
  gatehouse agent add --slug sample --card-url ${url}${header}
  gatehouse call sample "Hello"`);
}
