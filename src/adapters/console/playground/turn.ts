import { isUnderWay, isWaiting, type Ids, type Part } from '../../../domain/a2a/model.js';
import type { Passage, Result } from '../../../domain/a2a/read-result.js';
import type { Version } from '../../../domain/a2a/version.js';

/** One JSON-RPC document, as it was sent or received. */
export interface Frame {
  readonly serial: number;
  readonly isSent: boolean;
  readonly label: string;
  readonly text: string;
  /** Since the turn began. */
  readonly ms: number;
}

/** A message, and what has come of it so far. */
export interface Turn extends Ids {
  readonly traceId: string;
  readonly version: Version;
  readonly asked: readonly Part[];
  readonly passages: readonly Passage[];
  readonly frames: readonly Frame[];
  readonly state?: Result['state'];
  readonly hasMessage?: boolean;
  readonly error?: Error;
  /** How long it took, once it is over. */
  readonly ms?: number;
}

/** Whether the agent has no more to say for now. */
export const isComplete = ({ state, hasMessage = false }: Turn): boolean =>
  state === undefined ? hasMessage : state !== 'unknown' && !isUnderWay(state);

/** What the next message names, to go on from these turns. One that was refused has moved nothing on. */
export function threadAfter(turns: readonly Turn[]): Ids {
  const last = turns.findLast(({ contextId, taskId }) => (contextId ?? taskId) !== undefined);
  return { contextId: last?.contextId, taskId: isWaiting(last?.state) ? last?.taskId : undefined };
}

/** Text that follows text runs on, so that a long stream stays one piece. */
function joined(before: readonly Part[], more: readonly Part[]): Part[] {
  const parts = [...before];
  for (const part of more) {
    const last = parts.at(-1);
    if (last?.kind === 'text' && part.kind === 'text')
      parts[parts.length - 1] = { ...last, text: last.text + part.text };
    else parts.push(part);
  }
  return parts;
}

const isSame = (one: Passage, other: Passage) =>
  one.id === other.id && JSON.stringify(one.parts) === JSON.stringify(joined([], other.parts));

/** A passage replaces the one of its id, or goes on from it. */
function withPassage(passages: readonly Passage[], passage: Passage): readonly Passage[] {
  const { id, appends } = passage;
  const old = id === undefined && !appends ? undefined : passages.findLast((each) => each.id === id);
  const next = { ...passage, parts: joined(appends ? (old?.parts ?? []) : [], passage.parts) };
  return old ? passages.map((each) => (each === old ? next : each)) : [...passages, next];
}

/** A whole task repeats what it has said already, also in `earlier` turns. */
export function withResult(turn: Turn, result: Result, earlier: readonly Turn[]): Turn {
  const { kind, taskId = turn.taskId, contextId = turn.contextId, state = turn.state, artifacts, message } = result;
  const said = kind === 'task' ? [...earlier.filter((each) => each.taskId === taskId), turn] : [];
  const news = [...artifacts, ...(message ? [message] : [])].filter(
    (passage) => !said.some(({ passages }) => passages.some((each) => isSame(each, passage))),
  );
  const hasMessage = turn.hasMessage === true || kind === 'message';
  return { ...turn, taskId, contextId, state, hasMessage, passages: news.reduce(withPassage, turn.passages) };
}
