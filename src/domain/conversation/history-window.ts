import type { Content, Turn } from './conversation.js';

/** A turn's message, and its reply if it has one. */
const contentsOf = ({ message, ending }: Turn): Content[] =>
  ending?.type === 'ReplyGiven' ? [message, ending.reply] : [message];

/** The newest messages of these turns, oldest first. */
export function lastMessages(turns: readonly Turn[], count: number): Content[] {
  return count === 0 ? [] : turns.slice(-count).flatMap(contentsOf).slice(-count);
}

/**
 * What a runtime is given of the earlier turns: the newest whole ones that fit. A message that it refused is left out,
 * or it would refuse every later one too.
 */
export function windowOf(turns: readonly Turn[], maxMessages: number, maxSize: number): Content[] {
  const taken: Content[][] = [];
  let [messages, size] = [0, 0];
  for (let at = turns.length - 1, turn = turns[at]; turn; turn = turns[--at]) {
    if (turn.ending?.type === 'TurnFailed' && turn.ending.wasRefused) continue;
    const contents = contentsOf(turn);
    for (const content of contents) size += content.size;
    if ((messages += contents.length) > maxMessages || size > maxSize) break;
    taken.push(contents);
  }
  return taken.reverse().flat();
}
