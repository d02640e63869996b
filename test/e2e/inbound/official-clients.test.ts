import * as v1 from 'a2a-v1';
import { describe, expect, test } from 'vitest';
import { rpc, sendMessage } from '../../support/a2a.js';
import { deploy, eventsIn, streamed, talk } from '../../support/inbound.js';
import { useScene } from '../../support/scene.js';
import { sdkClients, SDKS } from '../../support/sdk-peers.js';

const scene = useScene();
const part = (version, text) => (version === '0.3' ? { kind: 'text', text } : { text });
const textOf = ({ parts: [first] }) => first.text ?? first.content.value;

/** An official client, which is given the URL and a token. `say` resolves to the task's ids, state and reply. */
async function clientOf(version, { a2aUrl }, { token }) {
  const client = await sdkClients(version, token).createFromUrl(a2aUrl);
  async function say(text, contextId, how) {
    const params = SDKS[version].message({ parts: [part(version, text)], contextId });
    let last;
    if (how === 'streamed') for await (const event of client.sendMessageStream(params)) last = event;
    else last = await client.sendMessage(params);
    const { id, taskId = id, contextId: context, status } = last.payload?.value ?? last;
    return { taskId, contextId: context, state: SDKS[version].stateOf(last), reply: textOf(status.message) };
  }
  return { client, say };
}

describe.each(['0.3', '1.0'])('the %s client', (version) => {
  test.each(['streamed', 'not streamed'])('holds three turns, %s, and then gets and cancels the task', async (how) => {
    const { client, say } = await clientOf(version, await deploy(scene.admin, scene.folder), await scene.newUser());
    const { taskId, contextId } = await say('one', undefined, how);
    for (const reply of ['two', 'three']) {
      expect(await say(reply, contextId, how)).toEqual({ taskId, contextId, state: 'input-required', reply });
    }
    expect((await client.getTask({ id: taskId })).history.map(textOf)).toEqual([
      'one',
      'one',
      'two',
      'two',
      'three',
      'three',
    ]);
    expect(SDKS[version].stateOf(await client.cancelTask({ id: taskId }))).toBe('canceled');
    await expect(client.getTask({ id: 'unknown' })).rejects.toThrow(/not found/i);
  });

  test('continues a conversation that the other began', async () => {
    const [agent, user] = [await deploy(scene.admin, scene.folder), await scene.newUser()];
    const [own, other] = [
      await clientOf(version, agent, user),
      await clientOf(version === '0.3' ? '1.0' : '0.3', agent, user),
    ];
    const { taskId, contextId } = await other.say('one');
    expect(await own.say('two', contextId, 'streamed')).toMatchObject({ taskId, reply: 'two' });
    expect((await own.client.getTask({ id: taskId })).history.map(textOf)).toEqual(['one', 'one', 'two', 'two']);
  });
});

const PARTS = [
  { text: 'a', metadata: { n: 1 } },
  { data: { b: 1 } },
  { raw: 'YQ==', filename: 'a.txt', mediaType: 'text/plain' },
  { url: 'https://files.invalid/a' },
];

/** Every kind of result that the gateway gives in one version. */
async function resultsIn(version) {
  const ada = talk(await deploy(scene.admin, scene.folder), await scene.newUser());
  const [get, cancel] = version === '0.3' ? ['tasks/get', 'tasks/cancel'] : ['GetTask', 'CancelTask'];
  const sent = await ada.ask(sendMessage(version, { parts: PARTS }));
  const { id, contextId } = sent.task ?? sent;
  const events = eventsIn((await ada.post(streamed(sendMessage(version, { parts: PARTS, contextId })))).text);
  const tasks = [await ada.ask(rpc(get, { id })), await ada.ask(rpc(cancel, { id }))];
  return { sent, events: events.map(({ result }) => result), tasks, listed: await ada.list({ historyLength: 2 }) };
}

test("1.0 results pass through the SDK's own codecs unchanged", async () => {
  const { sent, events, tasks, listed } = await resultsIn('1.0');
  // Protobuf's JSON leaves out a field that has its default value.
  const withoutDefaults = (value) =>
    JSON.parse(JSON.stringify(value, (_, each) => (each === false || each === '' ? undefined : each)));
  const pairs = [
    [v1.SendMessageResponse, sent],
    [v1.ListTasksResponse, listed],
    ...events.map((each) => [v1.StreamResponse, each]),
    ...tasks.map((each) => [v1.Task, each]),
  ];
  for (const [codec, result] of pairs)
    expect(withoutDefaults(codec.toJSON(codec.fromJSON(result)))).toEqual(withoutDefaults(result));
});

test("0.3 results satisfy the SDK's own types", async () => {
  const { sent, events, tasks } = await resultsIn('0.3');
  // That SDK has types and no codecs, so the compiler is the judge.
  const { default: ts } = await import('typescript');
  const file = `${import.meta.dirname}/results.ts`;
  const faultsIn = (results) => {
    const source = `import type * as a2a from 'a2a-v03';
      export const results: (a2a.Task | a2a.TaskStatusUpdateEvent | a2a.TaskArtifactUpdateEvent)[] = ${JSON.stringify(results)};`;
    const options = { strict: true, module: ts.ModuleKind.NodeNext, lib: ['lib.es5.d.ts'], types: [] };
    const host = ts.createCompilerHost(options);
    const { readFile } = host;
    host.readFile = (name) => (name === file ? source : readFile(name));
    const program = ts.createProgram([file], options, host);
    return program
      .getSemanticDiagnostics(program.getSourceFile(file))
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
  };
  expect(faultsIn([sent, ...events, ...tasks])).toEqual([]);
  expect(faultsIn([{ ...sent, status: { state: 'TASK_STATE_WORKING' } }])).toHaveLength(1);
  expect(events.map(({ final }) => final).filter((each) => each !== undefined)).toEqual([true]);
});
