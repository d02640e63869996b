import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { processStreams } from '../../adapters/cli/terminal.js';
import { newToken } from '../../application/access/authenticate.js';
import { Secret } from '../../domain/secret.js';
import { createGateway } from '../library/create-gateway.js';
import { concierge } from './concierge.js';
import { startSampleAgent } from './sample-agent.js';
import { tour } from './tour.js';

/** A directory that goes when the process does, however early that is. */
function throwawayDirectory(): string {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  const directory = mkdtempSync(join(tmpdir(), 'gatehouse-demo-'));
  process.on('exit', () => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  return directory;
}

/** Shows a first call from start to end. It reads no settings from the environment, and leaves nothing behind. */
export async function demo(): Promise<void> {
  const streams = processStreams();
  const [key, adminToken] = [new Secret(randomBytes(24).toString('base64url')), newToken()];
  const agent = await startSampleAgent(0, key);
  try {
    const gateway = await createGateway({
      settings: {
        port: 0,
        dataDir: throwawayDirectory(),
        allowPrivate: [agent.host],
        logLevel: 'error',
        adminToken: adminToken.reveal(),
      },
      adapters: { agentFunctions: { concierge } },
    });
    await tour({ streams, gatewayUrl: gateway.url, adminToken, agent, key }).finally(() => gateway.close());
  } finally {
    agent.close();
  }
  streams.stdout.write('\nBoth have stopped, and nothing is kept. For a gateway of your own, run "npm start".\n');
}
