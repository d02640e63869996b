import { Option, type Command } from 'commander';
import { ApiClient } from './api-client.js';
import { CommandError } from './command-error.js';
import { Output } from './output.js';
import { type Environment } from '../../application/environment.js';
import { DEFAULT_URL, readTarget, type TargetFlags } from './target.js';
import { Terminal, type Streams } from './terminal.js';

/** What the commands take from the process that runs them. */
export interface Surroundings {
  readonly environment: Environment;
  readonly streams: () => Streams;
}

/** What a command gets that needs no token. */
export interface Anonymous<Flags = unknown> {
  readonly environment: Environment;
  readonly terminal: Terminal;
  readonly print: Output;
  readonly flags: Flags & TargetFlags & { readonly json?: true };
}

export interface Invocation<Flags = unknown> extends Omit<Anonymous<Flags>, 'environment'> {
  readonly api: ApiClient;
}

const TARGET_HELP = `
The gateway is at GATEHOUSE_URL (default: ${DEFAULT_URL}).
The token is in GATEHOUSE_TOKEN, or in the file that GATEHOUSE_TOKEN_FILE names, or else comes from "gatehouse login".`;

const common = (flags: string, description: string) => new Option(flags, description).helpGroup('Common options:');

/** Commands that are clients of a gateway. Each gets the common flags, an API client and somewhere to print. */
export class CommandGroup {
  constructor(
    private readonly parent: Command,
    private readonly surroundings: Surroundings,
  ) {}

  group(name: string, description: string): CommandGroup {
    return new CommandGroup(this.parent.command(name).description(description), this.surroundings);
  }

  command<Flags>(
    usage: string,
    description: string,
    run: (invocation: Invocation<Flags>, ...operands: string[]) => Promise<void>,
  ): Command {
    return this.anonymous<Flags>(usage, description, async ({ environment, ...invocation }, ...operands) => {
      const api = new ApiClient(await readTarget(invocation.flags, environment), invocation.terminal);
      await run({ ...invocation, api }, ...operands);
    });
  }

  anonymous<Flags>(
    usage: string,
    description: string,
    run: (invocation: Anonymous<Flags>, ...operands: string[]) => Promise<void>,
  ): Command {
    const command = this.parent.command(usage).description(description);
    return command
      .optionsGroup('Options:')
      .addOption(common('--json', 'Print JSON'))
      .addOption(common('--org <name>', 'Organization (GATEHOUSE_ORG, default: default)'))
      .addOption(common('--tenant <name>', 'Tenant (GATEHOUSE_TENANT, default: default)'))
      .addHelpText('after', TARGET_HELP)
      .action(async () => {
        const flags = command.opts<Invocation<Flags>['flags']>();
        const terminal = new Terminal(this.surroundings.streams());
        const { environment } = this.surroundings;
        try {
          await run(
            { environment, terminal, flags, print: new Output(terminal, flags.json === true) },
            ...command.args,
          );
        } finally {
          terminal.endLine();
        }
      });
  }
}

export const folderOption = (description = 'Folder, by name or key (GATEHOUSE_FOLDER, default: Shared)'): Option =>
  new Option('--folder <folder>', description);

/** For a flag that may be given more than once. */
export const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

/** For one that also takes several values with commas between them. */
export const commaList = (value: string, earlier: readonly string[] = []): string[] => [
  ...earlier,
  ...value.split(',').flatMap((each) => each.trim() || []),
];

export function wholeNumber(flag: string, text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new CommandError(`${flag} must be a whole number from 1 up.`);
}
