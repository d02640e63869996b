import { damage, type Envelope } from '../history/envelope.js';
import { BOOKMARK_UNUSABLE } from './bookkeeper.js';
import { readBookmark, type Bookmark } from './bookmark.js';
import { isSignedBy } from './checkpoint.js';
import { EMPTY_LEDGER } from './ledger.js';
import { BOOKS_ARE_STALE, mixUp } from './start-checks.js';
import { fault, Verification, type Evidence, type Fault, type Inquiry } from './verification.js';

export interface Verdict {
  /** The first one. */
  readonly fault: Fault | undefined;
  readonly events: number;
  readonly missingCards: number;
  /** Of the stored checkpoints, the last that held. */
  readonly heldTurn: number;
  readonly signed: Bookmark['signed'];
  readonly caveats: readonly Envelope[];
}

/** A loss that was accepted excuses the checkpoints signed before it, and the cards that were missing by then. */
function unexcused({ caveats, marks, values }: Verification): Fault | undefined {
  const accepted = caveats.findLast(({ type }) => type === 'LossAccepted');
  const mark = marks.unmet.find(({ at }) => !accepted || at > accepted.at);
  const card = [...values.missing.values()][Number(accepted?.data.missingCards ?? 0)];
  return fault('loss', mark?.damage ?? card);
}

async function firstFault(pass: Verification, hasBookmark: boolean): Promise<Fault | undefined> {
  const found = await pass.run();
  if (found?.kind === 'loss') return { ...found, detail: found.detail + (await pass.index.clue(pass.ledger.events)) };
  const stale = pass.index.holds && pass.isInPlace ? undefined : BOOKS_ARE_STALE;
  return found ?? unexcused(pass) ?? (hasBookmark ? fault('books', stale) : fault('bookmark', BOOKMARK_UNUSABLE));
}

/** Checks every event, the values that they refer to, the checkpoints and the index. It changes nothing. */
export async function verifyHistory(evidence: Evidence, inquiry: Inquiry = {}): Promise<Verdict> {
  const { followerStore, eventStore, keys } = evidence;
  const stored = await followerStore.bookmark();
  const bookmark = stored && readBookmark(keys, stored.text);
  const booked = bookmark?.ledger ?? EMPTY_LEDGER;
  const pass = new Verification(evidence, inquiry, booked, stored?.turn ?? 0);

  const stranger = inquiry.witnesses?.find((checkpoint) => !isSignedBy(keys, checkpoint));
  const mistake = stranger
    ? `The checkpoint of ${stranger.at} that was given was not signed by this installation`
    : await mixUp(eventStore, keys.installationId, booked.events);
  return {
    fault: mistake === undefined ? await firstFault(pass, bookmark !== undefined) : fault('event', damage(mistake)),
    events: pass.ledger.events,
    missingCards: pass.values.missing.size,
    heldTurn: pass.marks.heldTurn,
    signed: bookmark?.signed,
    caveats: pass.caveats,
  };
}
