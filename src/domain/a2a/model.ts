import { stringify } from '../json/write.js';

// Messages and tasks as neither version writes them. Conversations are stored in this form. Data and metadata may be
// `Verbatim`, so it takes `stringify` to write them as they came.

interface Described {
  readonly mediaType?: string | undefined;
  readonly filename?: string | undefined;
  readonly metadata?: object | undefined;
}

export type Part = Described &
  (
    | { readonly kind: 'text'; readonly text: string }
    | { readonly kind: 'data'; readonly data: unknown }
    /** `bytes` is in base64, with padding. */
    | { readonly kind: 'file'; readonly bytes: string }
    | { readonly kind: 'link'; readonly url: string }
  );

export interface Message {
  readonly messageId: string;
  readonly role: 'user' | 'agent';
  readonly parts: readonly Part[];
  readonly metadata?: object | undefined;
  readonly extensions?: readonly string[] | undefined;
  readonly referenceTaskIds?: readonly string[] | undefined;
}

export interface Ids {
  readonly taskId?: string | undefined;
  readonly contextId?: string | undefined;
}

export const TASK_STATES = [
  'submitted',
  'working',
  'input-required',
  'auth-required',
  'completed',
  'canceled',
  'failed',
  'rejected',
] as const;
export type TaskState = (typeof TASK_STATES)[number];

export const isUnderWay = (state: string | undefined): boolean => state === 'submitted' || state === 'working';
export const isWaiting = (state: string | undefined): boolean =>
  state === 'input-required' || state === 'auth-required';
export const hasFailed = (state: string | undefined): boolean =>
  state === 'failed' || state === 'rejected' || state === 'canceled';

export interface Status {
  readonly state: TaskState;
  readonly message?: Message | undefined;
  readonly timestamp?: string | undefined;
}

export interface Artifact {
  readonly artifactId: string;
  readonly parts: readonly Part[];
}

export interface Task extends Ids {
  readonly status: Status;
  readonly artifacts?: readonly Artifact[] | undefined;
  readonly history?: readonly Message[] | undefined;
}

/** What an agent answers a message with, or sends in a stream. */
export type Update =
  | ({ readonly kind: 'task' } & Task)
  | ({ readonly kind: 'message'; readonly message: Message } & Ids)
  | ({ readonly kind: 'status-update'; readonly status: Status } & Ids)
  | ({
      readonly kind: 'artifact-update';
      readonly artifact: Artifact;
      readonly append: boolean;
      readonly lastChunk: boolean;
    } & Ids);

export const textPart = (text: string): Part => ({ kind: 'text', text });

/** A part in words, for a reader that takes only text. */
export function inWords(part: Part): string {
  if (part.kind === 'text') return part.text;
  if (part.kind === 'data') return stringify(part.data);
  const facts = [part.filename, part.mediaType, part.kind === 'link' ? part.url : 'content not shown'];
  return `[file: ${facts.filter(Boolean).join(', ')}]`;
}

/** Text parts run on, as pieces of a streamed answer do. Any other part gets a line to itself. */
export function textOf(parts: readonly Part[]): string {
  let text = '';
  for (const part of parts) {
    text += part.kind === 'text' ? part.text : `${/[^\n]/.test(text.slice(-1)) ? '\n' : ''}${inWords(part)}\n`;
  }
  return text;
}
