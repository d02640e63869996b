import { anything, array, object, oneOrMany, text, type Position } from '../json/positions.js';

/** `task` and `context` are what the reply is about. A `mentioned` id stands in a message or list inside that. */
export type ReplyTag =
  'task' | 'context' | 'mentioned task' | 'mentioned context' | 'error' | 'listing' | 'listed task' | 'page token';

const mentioned = {
  taskId: text('mentioned task'),
  contextId: text('mentioned context'),
  referenceTaskIds: array(text('mentioned task')),
} satisfies Record<string, Position<ReplyTag>>;

const mentions = object<ReplyTag>(mentioned);

/** A message or an update: anything that belongs to a task and is not one. */
const ofTask = {
  taskId: text('task'),
  contextId: text('context'),
  status: object({ message: mentions }),
  referenceTaskIds: array(text('mentioned task')),
} satisfies Record<string, Position<ReplyTag>>;

const task = { id: text('task'), ...ofTask, history: array(mentions) } satisfies Record<string, Position<ReplyTag>>;

/** 1.0 wraps a result in a member that names its type; 0.3 gives it bare. */
const wrappers = {
  task: object<ReplyTag>(task),
  message: object<ReplyTag>(ofTask),
  statusUpdate: object<ReplyTag>(ofTask),
  artifactUpdate: object<ReplyTag>(ofTask),
};

const reply = (result: Position<ReplyTag>) => object<ReplyTag>({ result, error: anything('error') });

export const TASK_REPLY = oneOrMany(reply(object<ReplyTag>({ ...task, ...wrappers })));

/** Here `result.id` names a push configuration, or whatever a method outside the protocol means by it. */
export const OTHER_REPLY = oneOrMany(
  reply(
    oneOrMany(
      object<ReplyTag>({
        ...ofTask,
        ...wrappers,
        // To find a task in a listing is not to be given it.
        tasks: array(object<ReplyTag>({ ...task, ...mentioned, id: text('mentioned task') })),
        configs: array(object<ReplyTag>(ofTask)),
      }),
    ),
  ),
);

export const LIST_REPLY = reply(
  object<ReplyTag>(
    { tasks: array(object<ReplyTag>(task, 'listed task')), nextPageToken: text('page token') },
    'listing',
  ),
);
