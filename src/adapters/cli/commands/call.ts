import { Option } from 'commander';
import { VERSIONS } from '../../../domain/a2a/version.js';
import type { CallFlags } from '../call/converse.js';
import { folderOption, type CommandGroup, type Invocation } from '../command-group.js';

async function call(invocation: Invocation<CallFlags>, agent: string, text?: string) {
  const { converse } = await import('../call/converse.js');
  await converse(invocation, agent, text);
}

export function addCallCommand(root: CommandGroup): void {
  root
    .command(
      'call <agent> [text]',
      'Send a remote or deployed agent a message (- reads standard input), or hold a conversation line by line',
      call,
    )
    .option('--context <id>', 'Continue this conversation')
    .option('--task <id>', 'Answer this task, which is waiting for input')
    .addOption(new Option('--a2a-version <version>', 'Protocol version (default: the best on offer)').choices(VERSIONS))
    .option('--no-stream', 'Wait for the whole answer, even if the agent can stream')
    .addOption(folderOption());
}
