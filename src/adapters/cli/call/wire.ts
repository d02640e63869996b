import { randomUUID } from 'node:crypto';
import type { Version } from '../../../domain/a2a/version.js';

export const METHODS = {
  '0.3': { send: 'message/send', stream: 'message/stream', get: 'tasks/get', cancel: 'tasks/cancel' },
  '1.0': { send: 'SendMessage', stream: 'SendStreamingMessage', get: 'GetTask', cancel: 'CancelTask' },
} as const satisfies Record<Version, unknown>;

export type Verb = keyof (typeof METHODS)[Version];

/** 0.3 tags each object with its kind. */
export const tagged = <Fields extends object>(version: Version, kind: string, fields: Fields) =>
  version === '0.3' ? { kind, ...fields } : fields;

export const textPart = (version: Version, text: string) => tagged(version, 'text', { text });

export const userMessage = (version: Version, text: string, ids: { contextId?: string; taskId?: string }) =>
  tagged(version, 'message', {
    messageId: randomUUID(),
    role: version === '0.3' ? 'user' : 'ROLE_USER',
    parts: [textPart(version, text)],
    ...ids,
  });

/** What a result can be: its `kind` in 0.3, and the member that wraps it in 1.0. */
export const WRAPPERS = {
  task: 'task',
  message: 'message',
  'status-update': 'statusUpdate',
  'artifact-update': 'artifactUpdate',
} as const;

export type Kind = keyof typeof WRAPPERS;

/** States go by their 0.3 names here. */
export const stateFromWire = (state: string): string =>
  state
    .replace(/^TASK_STATE_/, '')
    .toLowerCase()
    .replaceAll('_', '-');

export const stateToWire = (version: Version, state: string): string =>
  version === '0.3' ? state : `TASK_STATE_${state.toUpperCase().replaceAll('-', '_')}`;
