import { Option, type Command } from 'commander';
import type { RequestOf } from '../../../application/api/routes.js';
import type { Unchecked } from '../api-client.js';
import { CommandError } from '../command-error.js';
import { commaList } from '../command-group.js';
import { readText } from '../read-text.js';
import { givenSecret, withSecretFlags } from './secret-flags.js';

type Changes = Unchecked<RequestOf<'editDeployment'>['body']>;

type Texts = 'name' | 'description' | 'version' | 'runtime' | 'runtimeName' | 'baseUrl' | 'model' | 'apiKeyFile';
export type DeploymentFlags = Readonly<
  Partial<Record<Texts | 'instructions' | 'instructionsFile' | 'historyWindow' | 'maxToolCalls', string>> & {
    apiKey?: string | false;
    tools?: string[] | false;
  }
>;

export const withDeploymentFlags = (command: Command): Command =>
  withSecretFlags(
    command
      .option('--description <text>', 'What it is for, as its card says')
      .option('--version <version>', 'Its version, as its card says')
      .addOption(
        new Option('--runtime <kind>', 'What gives its replies').choices(['echo', 'openai', 'service', 'function']),
      )
      .option('--runtime-name <name>', 'For a service or a function: the name that the operator gave it')
      .option('--base-url <url>', 'For openai: the endpoint, such as http://127.0.0.1:11434/v1')
      .option('--model <name>', 'For openai: the model'),
    '--api-key',
    'For openai: its key',
  )
    .option('--instructions <text>', 'For openai: the system prompt')
    .option('--instructions-file <file>', 'The same from a file; - reads standard input')
    .option('--tools <slugs>', 'The remote agents in the folder that it may call', commaList)
    .option('--history-window <number>', 'How many earlier messages its runtime is given (40 if never set)')
    .option('--max-tool-calls <number>', 'How many tool calls a turn may make (10 if never set)');

function countIn(flag: string, text: string | undefined): number | undefined {
  if (text === undefined || /^\d{1,9}$/.test(text)) return text === undefined ? undefined : Number(text);
  throw new CommandError(`${flag} must be a whole number.`);
}

async function instructionsIn({ instructions, instructionsFile: file }: DeploymentFlags): Promise<string | undefined> {
  if (file === undefined) return instructions;
  if (instructions !== undefined) throw new CommandError('Give --instructions or --instructions-file, not both.');
  return (await readText(file, '--instructions-file')).replace(/\r\n?/g, '\n').trim();
}

/** `kind` is the one that the deployment has already. */
export async function changesOf(flags: DeploymentFlags, kind?: string): Promise<Changes> {
  const { name, description, version, baseUrl, model } = flags;
  const apiKey = flags.apiKey === false ? null : await givenSecret('--api-key', flags.apiKey, flags.apiKeyFile);
  const fields = { name: flags.runtimeName, baseUrl, model, apiKey, instructions: await instructionsIn(flags) };
  const isGiven = Object.values(fields).some((value) => value !== undefined);
  const chosen = flags.runtime ?? (isGiven ? kind : undefined);
  return {
    name,
    description,
    version,
    runtime: chosen === undefined ? undefined : { kind: chosen, ...fields },
    tools: flags.tools === false ? [] : flags.tools,
    historyWindow: countIn('--history-window', flags.historyWindow),
    maxToolCalls: countIn('--max-tool-calls', flags.maxToolCalls),
  };
}
