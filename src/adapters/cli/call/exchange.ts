import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CardEndpoint } from '../../../domain/a2a/card.js';
import { isUnderWay, textPart, type Ids } from '../../../domain/a2a/model.js';
import { readResult } from '../../../domain/a2a/read-result.js';
import { WRITERS } from '../../../domain/a2a/write-wire.js';
import type { JsonObject } from '../../../domain/json/parse.js';
import type { AgentClient } from './agent-client.js';
import type { Transcript } from './transcript.js';

export interface Exchange {
  readonly agent: AgentClient;
  readonly endpoint: CardEndpoint;
  readonly transcript: Transcript;
  readonly text: string;
  readonly thread: Ids;
}

const POLL_MS = 1000;
/** How long an agent that has finished gets to close its stream. Leaving at once would be traced as a lost caller. */
const CLOSE_MS = 1000;

const paramsOf = ({ endpoint, text, thread }: Exchange) =>
  WRITERS[endpoint.version].send({ messageId: randomUUID(), role: 'user', parts: [textPart(text)] }, thread);

export async function stream(exchange: Exchange): Promise<void> {
  const { agent, endpoint, transcript, thread } = exchange;
  const leave = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let isFirst = true;
  // A continued task opens its stream as it stood before, with the last answer in it. That is news only if it is all.
  let earlier: JsonObject | undefined;
  for await (const wire of agent.request(endpoint, 'stream', paramsOf(exchange), leave.signal)) {
    const result = readResult(wire);
    earlier = thread.taskId !== undefined && isFirst && result.kind === 'task' ? wire : undefined;
    isFirst = false;
    if (earlier) continue;
    transcript.add(result, wire);
    clearTimeout(timer);
    if (transcript.isComplete) timer = setTimeout(() => leave.abort(), CLOSE_MS).unref();
  }
  clearTimeout(timer);
  if (earlier) transcript.add(readResult(earlier), earlier);
  if (!transcript.isComplete) throw agent.incomplete('ended');
}

export async function sendAndWait(exchange: Exchange): Promise<void> {
  const { agent, endpoint, transcript } = exchange;
  let request = agent.request(endpoint, 'send', paramsOf(exchange));
  for (;;) {
    for await (const wire of request) {
      const result = readResult(wire);
      // The artifacts of a task under way are still growing, and are printed when they are whole.
      transcript.add(isUnderWay(result.state) ? { ...result, artifacts: [] } : result, wire);
    }
    if (transcript.isComplete) return;
    if (transcript.taskId === undefined || !isUnderWay(transcript.state)) throw agent.incomplete('ended');
    await sleep(POLL_MS);
    request = agent.request(endpoint, 'get', { id: transcript.taskId });
  }
}
