import { anything, array, object, text } from '../json/positions.js';

export type RequestTag = 'id' | 'method' | 'params.id' | 'params.taskId' | 'task' | 'context' | 'push';

/** Fields that only need to be there once at most. What is inside them is the caller's own business. */
const once = (...names: string[]) => Object.fromEntries(names.map((name) => [name, anything()]));

const part = object({
  ...once('kind', 'text', 'data', 'metadata', 'raw', 'url', 'filename', 'mediaType'),
  file: object(once('bytes', 'uri', 'name', 'mimeType')),
});

const message = object<RequestTag>({
  parts: array(part),
  taskId: text('task'),
  contextId: text('context'),
  referenceTaskIds: array(text('task')),
  ...once('messageId', 'role', 'kind', 'extensions', 'metadata'),
});

const pushConfig = (tag?: RequestTag) =>
  object<RequestTag>({ taskId: text('task'), ...once('id', 'url', 'token', 'authentication', 'tenant') }, tag);

const configuration = object<RequestTag>({
  pushNotificationConfig: pushConfig('push'),
  taskPushNotificationConfig: pushConfig('push'),
  pushNotification: pushConfig('push'),
  ...once('acceptedOutputModes', 'historyLength', 'blocking', 'returnImmediately'),
});

const params = object<RequestTag>({
  message,
  configuration,
  id: anything('params.id'),
  taskId: text('params.taskId'),
  contextId: text('context'),
  pushNotificationConfig: pushConfig('push'),
  pushNotification: pushConfig('push'),
  ...once('metadata', 'tenant', 'historyLength', 'pushNotificationConfigId', 'url', 'token', 'authentication'),
  ...once('status', 'pageSize', 'pageToken', 'statusTimestampAfter', 'includeArtifacts'),
});

/** The protocol's own fields in a request, of both versions at once. */
export const REQUEST = object<RequestTag>({
  jsonrpc: anything(),
  id: anything('id'),
  method: anything('method'),
  params,
});
