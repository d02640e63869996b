import fc from 'fast-check';

const { GATEHOUSE_TEST_SEED: seed = 20_260_102, GATEHOUSE_TEST_FUZZ: times = 1 } = process.env;

/** The same cases on every run, unless the variables ask for others, or for so many times more. */
export const seeded = (runs) => ({ seed: Number(seed), numRuns: runs * Number(times) });

export const JSON_LIMITS = { maxJsonDepth: 128, maxJsonValues: 1_000_000, maxIdBytes: 256 };

/** Where to cut some bytes. `cutUp` wraps the numbers around, and with none it cuts after every byte. */
export const cuts = (minLength = 0) => fc.array(fc.nat(100_000), { minLength, maxLength: 8 });

export function cutUp(text, places) {
  const bytes = Buffer.from(text);
  const ends = places.length === 0 ? [...bytes.keys()] : places.map((place) => place % (bytes.length + 1));
  const sorted = [...new Set([0, ...ends, bytes.length])].sort((a, b) => a - b);
  return sorted.slice(1).map((end, index) => bytes.subarray(sorted[index], end));
}

/** The choices that `spell` makes. */
export const choices = () => fc.array(fc.nat(1000), { minLength: 40, maxLength: 40 });

const snakeCase = (key) => key.replace(/[A-Z]/g, '_$&').toLowerCase();
export const KEY_SPELLINGS = [
  (key) => key,
  snakeCase,
  (key) => key.toUpperCase(),
  (key) => key.toLowerCase(),
  (key) => snakeCase(key).toUpperCase(),
  // Go's decoder takes the long s and the Kelvin sign for s and k.
  (key) => key.replaceAll('s', '\u017f').replaceAll('k', '\u212a'),
];

/** Writes a value as JSON, with its keys in any order and spelling, and with any escapes and spacing. */
export function spell(value, picks, spaces = ['', '', ' ', '\t', '\r\n']) {
  let used = 0;
  const next = () => picks[used % picks.length] + Math.floor(used++ / picks.length);
  const pick = (options) => options[next() % options.length];
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const string = (text) => {
    const every = pick([0, 0, 1, 3]);
    const write = (letter, at) =>
      every > 0 && at % every === 0 ? letter.split('').map(escaped).join('') : JSON.stringify(letter).slice(1, -1);
    return `"${[...text].map(write).join('')}"`;
  };
  const bare = (each) => {
    if (typeof each === 'string') return string(each);
    if (Array.isArray(each)) return `[${each.map(spaced).join(',')}]`;
    if (each === null || typeof each !== 'object') return JSON.stringify(each);
    const members = Object.entries(each)
      .map(([key, member]) => [next(), `${string(pick(KEY_SPELLINGS)(key))}${pick(spaces)}:${spaced(member)}`])
      .sort(([a], [b]) => a - b);
    return `{${members.map(([, member]) => member).join(',')}}`;
  };
  const spaced = (each) => pick(spaces) + bare(each) + pick(spaces);
  return spaced(value);
}

/** Data that looks like the protocol, for places where it is only somebody's data. */
export const decoy = (id) => ({
  id,
  taskId: id,
  contextId: id,
  referenceTaskIds: [id],
  message: { taskId: id },
  params: { id },
  result: { id },
  text: `"},"taskId":"${id}\\`,
});

/** Each place at which a request of either version names a task. */
export const REQUESTS_NAMING_TASK = [
  ...['tasks/get', 'tasks/cancel', 'tasks/resubscribe', 'GetTask', 'CancelTask', 'SubscribeToTask'].map((method) => [
    method,
    'id',
    (id) => ({ id }),
  ]),
  ...['get', 'list', 'delete'].map((verb) => [`tasks/pushNotificationConfig/${verb}`, 'id', (id) => ({ id })]),
  ['tasks/pushNotificationConfig/set', 'taskId', (taskId) => ({ taskId, pushNotificationConfig: { id: 'hook' } })],
  ...['Create', 'Get', 'Delete'].map((verb) => [
    `${verb}TaskPushNotificationConfig`,
    'taskId',
    (taskId) => ({ taskId, id: 'hook' }),
  ]),
  ['ListTaskPushNotificationConfigs', 'taskId', (taskId) => ({ taskId })],
  ...['message/send', 'message/stream', 'SendMessage', 'SendStreamingMessage'].flatMap((method) => [
    [method, 'message.taskId', (taskId) => ({ message: { taskId, parts: [] } })],
    [method, 'message.referenceTaskIds', (id) => ({ message: { referenceTaskIds: [id], parts: [] } })],
    [method, 'its push configuration', (taskId) => ({ configuration: { taskPushNotificationConfig: { taskId } } })],
  ]),
].map(([method, place, params]) => ({ method, place, params }));

/** Each place at which the result of sending a message names a task. */
export const RESULTS_NAMING_TASK = [
  (id) => ({ kind: 'task', id }),
  (taskId) => ({ kind: 'status-update', taskId }),
  (taskId) => ({ kind: 'task', status: { message: { taskId } } }),
  (taskId) => ({ kind: 'task', history: [{ parts: [] }, { taskId }] }),
  (id) => ({ kind: 'message', referenceTaskIds: [id] }),
  (id) => ({ task: { id } }),
  (id) => ({ task: { history: [{ referenceTaskIds: [id] }] } }),
  (taskId) => ({ message: { taskId } }),
  (taskId) => ({ statusUpdate: { taskId } }),
  (taskId) => ({ artifactUpdate: { taskId } }),
];
