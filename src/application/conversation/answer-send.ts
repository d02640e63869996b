import { isLeft, left, right } from 'fp-ts/lib/Either.js';
import { textPart, type Message, type Status, type Update } from '../../domain/a2a/model.js';
import type { Turn } from '../../domain/conversation/conversation.js';
import { lastMessages } from '../../domain/conversation/history-window.js';
import type { Send } from '../../domain/conversation/request.js';
import { jsonOf } from '../../domain/json/write.js';
import { pause } from '../effects.js';
import type { Outcome } from './conversations.js';
import { partsOf } from './pieces.js';
import type { Received } from './receive-message.js';
import type { RunningTurn } from './running-turn.js';
import { idsOf, statusAfter, writeTask, type Answering, type History } from './write-task.js';

const LOOK_AGAIN_MS = 200;

/** Unless more is asked for, the history is this turn's alone, so that a reply does not grow with its conversation. */
function historyOf({ live, index }: Received, { message, historyLength }: Send, status: Status): History {
  const own = status.state === 'input-required' && status.message ? [message, status.message] : [message];
  const wanted = historyLength ?? own.length;
  if (wanted <= own.length) return { stored: [], last: own.slice(own.length - wanted) };
  return { stored: lastMessages(live.state.turns.slice(0, index), wanted - own.length), last: own };
}

function emit({ responder, wire }: Answering, update: Update): void {
  responder.write(jsonOf(wire.update(update)));
  responder.endResult();
}

/** Sends what the runtime says as pieces of one artifact. A slow reader gets fewer and larger ones, and slows nothing. */
function relay(answering: Answering, running: RunningTurn): (isWhole: boolean) => void {
  const { responder } = answering;
  let [sent, isWaiting, isOver] = [0, false, false];
  const send = (lastChunk: boolean) => {
    const parts = partsOf(running.pieces.slice(sent));
    const artifact = { artifactId: running.turnId, parts: parts.length > 0 ? parts : [textPart('')] };
    emit(answering, { kind: 'artifact-update', ...idsOf(running.live), artifact, append: sent > 0, lastChunk });
    sent = running.pieces.length;
  };
  const onPiece = () => {
    if (isWaiting || isOver || responder.isOver || sent === running.pieces.length) return;
    if (!responder.full) return send(false);
    isWaiting = true;
    void responder.full.then(() => ((isWaiting = false), onPiece()));
  };
  running.listeners.push(onPiece);
  onPiece();
  return (isWhole) => {
    isOver = true;
    if (isWhole) send(true);
  };
}

/** The turn as it is now, which is not the object that it was before its ending. */
const turnOf = ({ live, index }: Received): Turn | undefined => live.state.turns[index];

async function statusAtEnd({ audience }: Answering, received: Received, reply?: Message): Outcome<Status> {
  const turn = turnOf(received);
  return turn ? statusAfter(audience, received.live, turn, reply) : left({ type: 'TaskNotFound' });
}

async function ending(answering: Answering, received: Received): Outcome<Status> {
  if (!received.running) return endingElsewhere(answering, received);
  const reply = await received.running.ended;
  return isLeft(reply) ? reply : statusAtEnd(answering, received, reply.right);
}

/** For the repeat of a turn that has ended, or that another node runs. */
async function endingElsewhere(answering: Answering, received: Received): Outcome<Status> {
  const { conversations } = answering.audience.services;
  for (;;) {
    const status = await conversations.use(received.live.taskId, (live) =>
      statusAtEnd(answering, { ...received, live }),
    );
    if (isLeft(status) || status.right.state !== 'working' || answering.responder.isOver) return status;
    await pause(LOOK_AGAIN_MS);
  }
}

async function stream(answering: Answering, send: Send, received: Received): Outcome<void> {
  const { live, running } = received;
  const working: Status = { state: 'working', timestamp: turnOf(received)?.at };
  answering.responder.stream();
  const opened = await writeTask(answering, live, working, historyOf(received, send, working), 'result');
  if (isLeft(opened)) return opened;
  answering.responder.endResult();

  const finish = running && relay(answering, running);
  const status = await ending(answering, received);
  finish?.(!isLeft(status) && status.right.state === 'input-required');
  return isLeft(status)
    ? status
    : right(emit(answering, { kind: 'status-update', ...idsOf(live), status: status.right }));
}

/** Answers a message that is stored. A repeat is answered as the first was, whatever has been said since. */
export async function answerSend(answering: Answering, send: Send, received: Received): Outcome<void> {
  if (send.verb === 'stream') return stream(answering, send, received);
  const status = await (send.returnsAtOnce ? statusAtEnd(answering, received) : ending(answering, received));
  if (isLeft(status)) return status;
  const written = await writeTask(
    answering,
    received.live,
    status.right,
    historyOf(received, send, status.right),
    'result',
  );
  return isLeft(written) ? written : right(answering.responder.endResult());
}
