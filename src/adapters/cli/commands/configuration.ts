import type { Environment } from '../../../application/environment.js';
import type { CommandGroup, Invocation } from '../command-group.js';
import type { ApplyFlags } from '../configuration/apply.js';
import { toJson } from '../text.js';
import { confirmOriginOption } from './agent-flags.js';

// Each command loads its own modules, so that the others start without a YAML parser.
export function addConfigurationCommands(root: CommandGroup, environment: Environment): void {
  root
    .command('apply', 'Make the tenant match a YAML or JSON file', async (invocation: Invocation<ApplyFlags>) =>
      (await import('../configuration/apply.js')).apply(invocation, environment),
    )
    .requiredOption('-f, --file <file>', 'The configuration; - reads standard input')
    .option('--dry-run', 'Check the file and show the plan, and change nothing')
    .option('--prune', "Also remove what the file's lists leave out")
    .option('--secrets-out <file>', 'Add new client secrets and relay tokens to this file; they are never printed')
    .addOption(confirmOriginOption());

  root.command('export', "Print the tenant's configuration as YAML, without its secrets", async (invocation) =>
    (await import('../configuration/export.js')).exportConfiguration(invocation),
  );

  root.anonymous('schema', 'Print the JSON Schema of the file that apply reads', async ({ terminal }) => {
    const { SCHEMA } = await import('../configuration/format.js');
    terminal.write(`${toJson(SCHEMA, 2)}\n`);
  });
}
