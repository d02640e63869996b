import { createInterface } from 'node:readline';
import { newTraceId } from '../../../application/traces/trace-context.js';
import type { Ids } from '../../../domain/a2a/model.js';
import { CommandError } from '../command-error.js';
import type { Invocation } from '../command-group.js';
import { findEitherAgent } from '../find-deployment.js';
import { linesOf } from '../read-lines.js';
import { readText, STDIN } from '../read-text.js';
import { AgentClient } from './agent-client.js';
import { sendAndWait, stream } from './exchange.js';
import { Transcript } from './transcript.js';

export interface CallFlags {
  readonly context?: string;
  readonly task?: string;
  readonly a2aVersion?: string;
  readonly stream: boolean;
}

async function* typedLines(): AsyncIterable<string> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt: '> ' });
  lines.on('SIGINT', () => process.exit(130));
  try {
    lines.prompt();
    for await (const line of lines) {
      if (line.trim() !== '') yield line;
      if (process.stdin.readable) lines.prompt();
    }
  } finally {
    lines.close();
  }
}

async function* pipedLines(): AsyncIterable<string> {
  for await (const lines of linesOf(process.stdin, 'Standard input')) yield* lines.filter((line) => line.trim() !== '');
}

/** Sends one message, or else each line that is typed, and prints the answers. */
export async function converse(
  { api, flags, terminal }: Invocation<CallFlags>,
  name: string,
  given: string | undefined,
) {
  const texts = given === undefined ? undefined : [given === STDIN ? await readText(STDIN, 'Standard input') : given];
  const agent = new AgentClient(api.target, await findEitherAgent(api, name));
  const { endpoints, streams } = await terminal.during(() => 'Reading the card', agent.card());
  const endpoint = endpoints.find(({ version }) => version === (flags.a2aVersion ?? version));
  if (!endpoint) {
    const offered = endpoints.map(({ version }) => version).join(' and ');
    throw new CommandError(`The agent offers A2A ${offered} only. Leave --a2a-version out.`);
  }

  const isTyped = !texts && process.stdin.isTTY;
  if (isTyped) terminal.remark('Type a message on each line. Ctrl-D ends the conversation.');
  let thread: Ids = { contextId: flags.context, taskId: flags.task };
  let transcript: Transcript | undefined;
  for await (const text of texts ?? (isTyped ? typedLines() : pipedLines())) {
    if (transcript) agent.traceId = newTraceId();
    transcript = new Transcript(terminal, flags.json === true);
    try {
      const answer = (streams && flags.stream ? stream : sendAndWait)({ agent, endpoint, transcript, text, thread });
      await terminal.during(() => 'Waiting for the agent', answer);
      transcript.conclude(agent.traceId);
    } catch (error) {
      // Someone at the keyboard can try again. A script's later lines would make no sense.
      if (!isTyped || !(error instanceof CommandError)) throw error;
      terminal.remark(error.message);
    }
    terminal.endLine();
    if (transcript.thread.contextId !== undefined) ({ thread } = transcript);
  }
  if (!transcript && !isTyped)
    throw new CommandError('There is nothing to send. Give a message, or lines on standard input.');
  transcript?.sayHowToGoOn();
}
