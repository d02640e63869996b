import type { IncomingHttpHeaders } from 'node:http';
import { startSampleAgent } from '../demo/sample-agent.js';
import { SampleTasks } from '../demo/sample-tasks.js';

export interface ScriptedAgent {
  /** Its base URL, which serves as `agentCardUrl`. */
  readonly url: string;
  /** The text of each message that has reached it. */
  readonly heard: readonly string[];
  /** The headers of each call that has reached it. */
  readonly headers: readonly IncomingHttpHeaders[];
  readonly close: () => void;
}

/**
 * A remote agent on loopback that speaks both versions, and can stream. The script is a function from a message's text
 * to the reply's, or a list of replies whose last one is repeated.
 */
export async function startScriptedAgent(
  script: ((text: string) => string) | readonly string[] = (text) => text,
): Promise<ScriptedAgent> {
  const [heard, headers]: [string[], IncomingHttpHeaders[]] = [[], []];
  const answerTo = (text: string) => {
    heard.push(text);
    return typeof script === 'function' ? script(text) : (script[heard.length - 1] ?? script.at(-1) ?? '');
  };
  const agent = await startSampleAgent(0, undefined, {
    tasks: new SampleTasks(undefined, { answerTo, wordMs: 0 }),
    onCall: (request) => headers.push(request.headers),
  });
  return { url: agent.url, heard, headers, close: () => agent.close() };
}
