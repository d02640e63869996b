import { addClientCommands, newProgram } from '../../adapters/cli/program.js';
import type { Streams } from '../../adapters/cli/terminal.js';
import type { Secret } from '../../domain/secret.js';
import type { SampleAgent } from './sample-agent.js';

export interface Stage {
  readonly streams: Streams;
  readonly gatewayUrl: string;
  readonly adminToken: Secret;
  readonly agent: SampleAgent;
  readonly key: Secret;
}

interface Running {
  readonly token?: string;
  /** Neither the command nor its output is shown. */
  readonly quiet?: true;
}

const KEY = '$SAMPLE_AGENT_KEY';

const typed = (words: readonly string[]): string =>
  ['gatehouse', ...words.map((word) => (word.includes(' ') ? `"${word}"` : word))].join(' ');

/** Runs the real commands, and prints each as someone would type it. */
export async function tour({ streams: { stdout }, gatewayUrl, adminToken, agent, key }: Stage): Promise<void> {
  const say = (text: string) => stdout.write(`${text}\n`);

  /** Resolves to what the command printed on stdout. */
  async function run(words: readonly string[], { token, quiet }: Running = {}): Promise<string> {
    if (!quiet) say(`$ ${token ? 'GATEHOUSE_TOKEN=$ALICE ' : ''}${typed(words)}`);
    let printed = '';
    const write = (text: string) => {
      printed += text;
      if (!quiet) stdout.write(text);
    };
    await addClientCommands(newProgram(), {
      environment: { GATEHOUSE_URL: gatewayUrl, GATEHOUSE_TOKEN: token ?? adminToken.reveal() },
      streams: () => ({ stdout: { write }, stderr: { write: () => undefined } }),
    }).parseAsync(
      words.map((word) => word.replace(KEY, key.reveal())),
      { from: 'user' },
    );
    return printed;
  }

  say('# 1. Start an A2A agent that needs a key, and a throwaway gateway.');
  say(`$ ${typed(['sample-agent', '--port', new URL(agent.url).port])} &`);
  say(`$ ${typed(['serve', '--port', new URL(gatewayUrl).port, '--allow-private', agent.host])} &`);

  say('\n# 2. Register the agent. The gateway reads its card and seals the key.');
  await run(['agent', 'add', '--slug', 'sample', '--card-url', agent.url, '--header', `Authorization:Bearer ${KEY}`]);

  say('\n# 3. Let alice call it, with a token of her own.');
  await run(['user', 'add', 'alice']);
  await run(['member', 'set', 'alice', '--role', 'Automation User']);
  const issue = ['token', 'add', 'laptop', '--user', 'alice'];
  say(`$ ALICE=$(${typed(issue)})`);
  const token = (await run(issue, { quiet: true })).trim();

  say('\n# 4. Alice calls, and the answer streams back through the gateway.');
  const answer = await run(['call', 'sample', 'Will it rain tomorrow?'], { token });

  say("\n# 5. She never sees the agent's key or its address.");
  const seen = answer + (await run(['agent', 'show', 'sample', '--json'], { token, quiet: true }));
  const found = (secret: string) => (seen.includes(secret) ? 'FOUND' : 'not there');
  say(
    `In her answer, card and "agent show": the key is ${found(key.reveal())}, ${agent.host} is ${found(agent.host)}.`,
  );
  const direct = await fetch(agent.url, { method: 'POST', headers: { authorization: `Bearer ${token}` } });
  say(`Going round the gateway with her token gets HTTP ${direct.status} from the agent.`);

  say('\n# 6. Deploy an agent of our own, which consults the remote one as alice, and remembers.');
  await run([
    'deployment',
    'add',
    'concierge',
    '--runtime',
    'function',
    '--runtime-name',
    'concierge',
    '--tools',
    'sample',
  ]);
  for (const question of ['Is it sunny?', 'And on Sunday?'])
    await run(['call', 'concierge', question, '--context', 'trip'], { token });

  say('\n# 7. Every change is an event.');
  await run(['agent', 'off', 'sample']);
  await run(['agent', 'history', 'sample']);
}
