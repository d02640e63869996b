import { rpc } from '../support/a2a.js';
import { cardFor } from '../support/mock-agent.js';

// Sound documents that use most of their fields, for the fuzzers to damage.

const PARTS_03 = [
  { kind: 'text', text: 'hi', metadata: { a: 1 } },
  { kind: 'data', data: { large: 1e300, list: [1, 'two'] } },
  { kind: 'file', file: { bytes: 'aGk=', name: 'hi.txt', mimeType: 'text/plain' } },
  { kind: 'file', file: { uri: 'urn:file' } },
];
const PARTS_1 = [
  { text: 'hi' },
  { data: [null] },
  { raw: 'aGk', filename: 'hi', mediaType: 'image/png' },
  { url: 'urn:file' },
];
const MESSAGE = {
  messageId: 'm',
  role: 'user',
  contextId: 'context',
  parts: PARTS_03,
  extensions: ['urn:x'],
  metadata: {},
};

export const REQUESTS = [
  rpc('message/send', { message: MESSAGE, configuration: { blocking: true, historyLength: 2 } }),
  rpc('message/stream', { message: { ...MESSAGE, taskId: 'task', referenceTaskIds: ['other'] } }),
  rpc('SendMessage', { message: { ...MESSAGE, role: 'ROLE_USER', parts: PARTS_1 }, metadata: {} }),
];

export const TASK = {
  id: 'task',
  contextId: 'context',
  status: { state: 'completed', message: { ...MESSAGE, taskId: 'mentioned' } },
  artifacts: [{ artifactId: 'a', parts: PARTS_1 }],
};

export const RESULTS = [
  { kind: 'task', ...TASK },
  { task: TASK },
  { kind: 'message', ...MESSAGE, taskId: 'task' },
  { artifactUpdate: { taskId: 'task', artifact: TASK.artifacts[0], append: true } },
];

export const CARD = {
  ...cardFor('https://agent.example/rpc?key=hidden'),
  description: 'See https://agent.example/docs',
  provider: { organization: 'Acme', url: 'https://agent.example' },
  capabilities: { streaming: true, extensions: [{ uri: 'urn:x', required: true, params: { at: 'agent.example' } }] },
  additionalInterfaces: [{ url: 'agent.example:50051', transport: 'GRPC' }],
  securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } },
};

const SAID = { content: 'Well', tool_calls: [{ index: 0, id: 'c', function: { name: 'tool', arguments: '{}' } }] };
export const COMPLETIONS = [
  { choices: [{ message: SAID, delta: SAID, finish_reason: 'stop' }] },
  { choices: [{ delta: { content: [{ type: 'text', text: 'so' }], reasoning_content: 'hm' } }] },
];
