/** What the gateway needs to know of a JSON-RPC method. */
export interface Method {
  readonly inProtocol: boolean;
  /** `work`: a message sent, which can start a task. `task`: an existing task read or changed. */
  readonly kind: 'work' | 'task' | 'push' | 'list' | 'card' | 'other';
  /** The parameter that must name a task. Where that is `taskId` in a 1.0 push method, `id` names the configuration. */
  readonly taskIn?: 'id' | 'taskId' | undefined;
  readonly idIsTask: boolean;
}

const method = (kind: Method['kind'], taskIn?: Method['taskIn'], idIsTask = true): Method => ({
  inProtocol: true,
  kind,
  taskIn,
  idIsTask,
});

const METHODS = new Map(
  Object.entries({
    'message/send': method('work'),
    'message/stream': method('work'),
    'tasks/get': method('task', 'id'),
    'tasks/cancel': method('task', 'id'),
    'tasks/resubscribe': method('task', 'id'),
    'tasks/pushNotificationConfig/set': method('push', 'taskId'),
    'tasks/pushNotificationConfig/get': method('push', 'id'),
    'tasks/pushNotificationConfig/list': method('push', 'id'),
    'tasks/pushNotificationConfig/delete': method('push', 'id'),
    'agent/getAuthenticatedExtendedCard': method('card'),

    SendMessage: method('work'),
    SendStreamingMessage: method('work'),
    GetTask: method('task', 'id'),
    CancelTask: method('task', 'id'),
    SubscribeToTask: method('task', 'id'),
    ListTasks: method('list'),
    CreateTaskPushNotificationConfig: method('push', 'taskId', false),
    GetTaskPushNotificationConfig: method('push', 'taskId', false),
    ListTaskPushNotificationConfigs: method('push', 'taskId', false),
    DeleteTaskPushNotificationConfig: method('push', 'taskId', false),
    GetExtendedAgentCard: method('card'),
  }),
);

/** Drafts of the protocol had other names for the push and card methods, which some agents still answer to. */
function kindOfStranger(name: string): Method['kind'] {
  if (/push.?notification/i.test(name)) return 'push';
  return /extended.?(agent.?)?card/i.test(name) ? 'card' : 'other';
}

/** Methods of both versions are recognised, whichever version the request claims. */
export const methodNamed = (name: string): Method =>
  METHODS.get(name) ?? { inProtocol: false, kind: kindOfStranger(name), taskIn: undefined, idIsTask: false };
