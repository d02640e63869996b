import { Option, type Command } from 'commander';
import { isRight } from 'fp-ts/lib/Either.js';
import type { ReplyOf } from '../../../application/api/routes.js';
import { ACTIONS, CHECKS, PRESETS } from '../../../domain/guardrail/guardrail.js';
import { parseJson } from '../../../domain/json/parse.js';
import type { Unchecked } from '../api-client.js';
import { CommandError } from '../command-error.js';
import { commaList, repeated, wholeNumber } from '../command-group.js';
import { readText } from '../read-text.js';
import { givenSecret, withSecretFlags } from './secret-flags.js';

export type GivenGuardrail = Unchecked<ReplyOf<'getAgent'>['guardrails'][number]>;

type Same = 'check' | 'action' | 'entities' | 'pattern' | 'ignoreCase' | 'allow' | 'url' | 'baseUrl' | 'model';
export type GuardrailFlags = Pick<GivenGuardrail, Same | 'preset' | 'instructions'> &
  Partial<Record<'maxBytes' | 'maxFileBytes' | 'maxFiles' | 'timeoutMs' | 'wordsFile' | 'apiKeyFile', string>> & {
    readonly word?: readonly string[];
    readonly apiKey?: string | false;
  };

export const withGuardrailFlags = (command: Command): Command =>
  withSecretFlags(
    command
      .addOption(new Option('--check <check>', 'What it looks for').choices(CHECKS).makeOptionMandatory())
      .addOption(new Option('--action <action>', 'What it does then').choices(ACTIONS).default('block'))
      .option('--entities <list>', 'pii, secrets: only these kinds', commaList)
      .option('--word <text>', 'words: a word or phrase; may be repeated', repeated)
      .option('--words-file <file>', 'words: one on each line; - reads standard input')
      .option('--pattern <regex>', "regex: in RE2's syntax")
      .option('--ignore-case', 'regex: match in any case')
      .option('--max-bytes <number>', 'size: of the whole request')
      .option('--max-file-bytes <number>', 'size: of each inline file')
      .option('--max-files <number>', 'size: how many files')
      .option('--allow <list>', 'file-type: media types, such as application/pdf,image/*', commaList)
      .option('--url <url>', 'hook: where to post the text')
      .option('--base-url <url>', 'judge: an OpenAI-compatible endpoint')
      .option('--model <model>', 'judge: the model to ask')
      .addOption(new Option('--preset <preset>', 'judge: a built-in policy').choices(PRESETS))
      .option('--instructions <text>', 'judge: a policy of your own')
      .option('--timeout-ms <ms>', 'hook, judge: time to answer'),
    '--api-key',
    'hook, judge: sent as a bearer token',
  ).option('--no-api-key', 'hook, judge: drop the stored key');

async function wordsOf({ word, wordsFile }: GuardrailFlags): Promise<readonly string[] | undefined> {
  if (wordsFile === undefined) return word;
  const lines = (await readText(wordsFile, '--words-file')).split(/[\r\n]/);
  return [...(word ?? []), ...lines.flatMap((line) => line.trim() || [])];
}

const count = (flag: string, text: string | undefined) => (text === undefined ? undefined : wholeNumber(flag, text));

export async function guardrailOf(name: string, flags: GuardrailFlags): Promise<GivenGuardrail> {
  const { check, action, entities, pattern, ignoreCase, allow, url, baseUrl, model, preset, instructions } = flags;
  return {
    ...{ name, check, action, entities, pattern, ignoreCase, allow, url, baseUrl, model, preset, instructions },
    words: await wordsOf(flags),
    maxBytes: count('--max-bytes', flags.maxBytes),
    maxFileBytes: count('--max-file-bytes', flags.maxFileBytes),
    maxFiles: flags.maxFiles === '0' ? 0 : count('--max-files', flags.maxFiles),
    timeoutMs: count('--timeout-ms', flags.timeoutMs),
    apiKey: flags.apiKey === false ? null : await givenSecret('--api-key', flags.apiKey, flags.apiKeyFile),
  };
}

/** The server judges what the list holds. */
export async function guardrailsIn(file: string): Promise<GivenGuardrail[]> {
  // Not `JSON.parse` alone, whose message quotes the file, which may hold a key.
  const parsed = parseJson(await readText(file, '--guardrails'), {
    maxJsonDepth: 8,
    maxJsonValues: 1e6,
    maxIdBytes: 0,
  });
  if (isRight(parsed)) return parsed.right as GivenGuardrail[];
  const cause = 'problem' in parsed.left ? parsed.left.problem : 'it is too large or too deeply nested';
  throw new CommandError(
    `--guardrails must be a JSON list, as "agent guardrail list --json" prints one, but ${cause}.`,
  );
}
