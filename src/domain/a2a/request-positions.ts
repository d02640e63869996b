import { anything, array, labelled, object, text, type Position } from '../json/positions.js';

export type RequestTag = 'id' | 'method' | 'params.id' | 'params.taskId' | 'task' | 'context' | 'push';

/** What a field is to guardrails. One without a label, known or not, holds the caller's text. */
export const LABEL = {
  /** The protocol's own ids and words. */
  protocol: 0,
  /** A parameter of the protocol's methods for tasks and webhooks. Beside a message, or in any other method, it may be anything. */
  parameter: 1,
  part: 2,
  fileBytes: 3,
  fileLink: 4,
  mediaType: 5,
} as const;

/** Fields that only need to be there once at most. What is inside them is the caller's own business. */
const once = (label: number | undefined, ...names: string[]): Record<string, Position<never>> =>
  Object.fromEntries(names.map((name) => [name, label === undefined ? anything() : labelled(label, anything())]));
const content = (...names: string[]) => once(undefined, ...names);
const id = (tag: RequestTag) => labelled(LABEL.protocol, text(tag));

const part = object({
  ...content('text', 'data', 'metadata', 'filename'),
  ...once(LABEL.protocol, 'kind'),
  ...once(LABEL.fileBytes, 'raw'),
  ...once(LABEL.fileLink, 'url'),
  ...once(LABEL.mediaType, 'mediaType'),
  file: object({
    ...content('name'),
    ...once(LABEL.fileBytes, 'bytes'),
    ...once(LABEL.fileLink, 'uri'),
    ...once(LABEL.mediaType, 'mimeType'),
  }),
});

const message = object<RequestTag>({
  parts: array(labelled(LABEL.part, part)),
  taskId: id('task'),
  contextId: id('context'),
  referenceTaskIds: array(id('task')),
  ...once(LABEL.protocol, 'messageId', 'role', 'kind', 'extensions'),
  ...content('metadata'),
});

const pushConfig = object<RequestTag>(
  { taskId: id('task'), ...once(LABEL.protocol, 'id', 'url', 'token', 'authentication', 'tenant') },
  'push',
);

const configuration = object<RequestTag>({
  pushNotificationConfig: pushConfig,
  taskPushNotificationConfig: pushConfig,
  pushNotification: pushConfig,
  ...once(LABEL.protocol, 'acceptedOutputModes', 'historyLength', 'blocking', 'returnImmediately'),
});

const params = object<RequestTag>({
  message,
  configuration,
  id: labelled(LABEL.parameter, anything('params.id')),
  taskId: id('params.taskId'),
  contextId: id('context'),
  pushNotificationConfig: pushConfig,
  pushNotification: pushConfig,
  ...content('metadata'),
  ...once(LABEL.protocol, 'tenant'),
  ...once(LABEL.parameter, 'historyLength', 'pushNotificationConfigId', 'url', 'token', 'authentication'),
  ...once(LABEL.parameter, 'status', 'pageSize', 'pageToken', 'statusTimestampAfter', 'includeArtifacts'),
});

/** The protocol's own fields in a request, of both versions at once. */
export const REQUEST = object<RequestTag>({
  ...once(LABEL.protocol, 'jsonrpc'),
  id: labelled(LABEL.protocol, anything('id')),
  method: labelled(LABEL.protocol, anything('method')),
  params,
});
