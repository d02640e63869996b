import type { Command } from 'commander';
import { commaList } from '../../adapters/cli/command-group.js';
import { SETTINGS } from '../settings/table.js';

export interface ConnectFlags {
  readonly url?: string;
  readonly allow: readonly string[];
  readonly caFile?: string;
  readonly maxConnections: string;
  readonly shutdownGrace: string;
}

/** It goes beside the commands that manage relays, though it is no client of the management API. */
export function addConnectCommand(program: Command): void {
  program.commands
    .find((command) => command.name() === 'relay')
    ?.command('connect')
    .description('Dial out to a gateway from a private network, and carry its calls to the agents there')
    .option('--url <url>', "The gateway's public URL (GATEHOUSE_URL)")
    .requiredOption(
      '--allow <origins>',
      'Origins to forward to, such as http://10.0.0.5:9000; may be repeated',
      commaList,
    )
    .option('--ca-file <file>', SETTINGS.caFile.description)
    .option('--max-connections <number>', 'Connections to agents at once; an open call takes one', '10000')
    .option('--shutdown-grace <duration>', SETTINGS.shutdownGrace.description, '30s')
    .addHelpText(
      'after',
      "\nThe relay's token is in GATEHOUSE_RELAY_TOKEN, or in the file that GATEHOUSE_RELAY_TOKEN_FILE names." +
        '\nHTTPS_PROXY and NO_PROXY apply to the link, and never to agents.',
    )
    .action(async (flags: ConnectFlags) => (await import('./connect.js')).connect(flags));
}
