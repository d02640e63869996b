import { setTimeout as sleep } from 'node:timers/promises';
import type { CardEndpoint } from '../../../domain/a2a/card.js';
import { CommandError } from '../command-error.js';
import type { Invocation } from '../command-group.js';
import { findAgent } from '../find.js';
import { readText, STDIN } from '../read-text.js';
import { AgentClient } from './agent-client.js';
import { Transcript } from './transcript.js';
import { readUpdate, type Update } from './update.js';
import { userMessage } from './wire.js';

export interface CallFlags {
  readonly context?: string;
  readonly task?: string;
  readonly a2aVersion?: string;
  readonly stream: boolean;
}

interface Turn {
  readonly agent: AgentClient;
  readonly endpoint: CardEndpoint;
  readonly transcript: Transcript;
  readonly message: object;
}

const POLL_MS = 1000;
/** How long an agent that has finished gets to close its stream. Leaving at once would be traced as a lost caller. */
const CLOSE_MS = 1000;

async function stream({ agent, endpoint, transcript, message }: Turn, continuesTask: boolean): Promise<void> {
  const leave = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let isFirst = true;
  // A continued task opens its stream as it stood before, with the last answer in it. That is news only if it is all.
  let earlier: Update | undefined;
  for await (const result of agent.request(endpoint, 'stream', { message }, leave.signal)) {
    const update = readUpdate(result);
    earlier = continuesTask && isFirst && update.kind === 'task' ? update : undefined;
    isFirst = false;
    if (earlier) continue;
    transcript.add(update);
    clearTimeout(timer);
    if (transcript.isComplete) timer = setTimeout(() => leave.abort(), CLOSE_MS).unref();
  }
  if (earlier) transcript.add(earlier);
  if (!transcript.isComplete) throw agent.incomplete('ended');
}

async function sendAndWait({ agent, endpoint, transcript, message }: Turn): Promise<void> {
  // 1.0 waits by default; 0.3 leaves that to the agent.
  const configuration = endpoint.version === '0.3' ? { blocking: true } : undefined;
  let request = agent.request(endpoint, 'send', { message, configuration });
  for (;;) {
    for await (const result of request) {
      const update = readUpdate(result);
      // The artifacts of a task under way are still growing, and are printed when they are whole.
      transcript.add(isUnderWay(update) ? { ...update, artifacts: [] } : update);
    }
    if (transcript.isComplete) return;
    if (transcript.taskId === undefined || !isUnderWay(transcript)) throw agent.incomplete('ended');
    await sleep(POLL_MS);
    request = agent.request(endpoint, 'get', { id: transcript.taskId });
  }
}

const isUnderWay = ({ state }: { readonly state: string | undefined }) => state === 'submitted' || state === 'working';

/** Sends one message to an agent, and prints the answer. */
export async function converse({ api, flags, terminal }: Invocation<CallFlags>, name: string, given: string) {
  const text = given === STDIN ? await readText(STDIN, 'Standard input') : given;
  const agent = new AgentClient(api.target, await findAgent(api, name));
  const { endpoints, streams } = await terminal.during(() => 'Reading the card', agent.card());
  const endpoint = endpoints.find(({ version }) => version === (flags.a2aVersion ?? version));
  if (!endpoint) {
    const offered = endpoints.map(({ version }) => version).join(' and ');
    throw new CommandError(`The agent offers A2A ${offered} only. Leave --a2a-version out.`);
  }

  const transcript = new Transcript(terminal, flags.json === true);
  const message = userMessage(endpoint.version, text, { contextId: flags.context, taskId: flags.task });
  const turn = { agent, endpoint, transcript, message };
  const answer = streams && flags.stream ? stream(turn, flags.task !== undefined) : sendAndWait(turn);
  await terminal.during(() => 'Waiting for the agent', answer);
  transcript.conclude(agent.traceId);
}
