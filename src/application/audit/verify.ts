import type { Verdict as View } from '../api/proof-routes.js';
import { damage, type Envelope } from '../history/envelope.js';
import { BOOKMARK_UNUSABLE } from './bookkeeper.js';
import { readBookmark, type Bookmark } from './bookmark.js';
import { isSignedBy, type Checkpoint } from './checkpoint.js';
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
function unexcused({ caveats, marks, values }: Verification, witnesses: readonly Checkpoint[]): Fault | undefined {
  const accepted = caveats.findLast(({ type }) => type === 'LossAccepted');
  const given = new Set(witnesses.map(({ at }) => at));
  const mark = marks.unmet.find(({ at }) => given.has(at) && (!accepted || at > accepted.at));
  const card = [...values.missing.values()][Number(accepted?.data.missingCards ?? 0)];
  return fault('loss', mark?.damage ?? card);
}

async function faultOfPass(pass: Verification): Promise<Fault | undefined> {
  const found = await pass.run();
  if (found?.kind !== 'loss') return found;
  return { ...found, detail: found.detail + (await pass.index.clue(pass.ledger.indexed)) };
}

export const notOurs = ({ at }: Checkpoint): string =>
  `The checkpoint of ${at} that was given was not signed by this installation`;

/**
 * Makes one pass, from which a verdict can be had for any of the witnesses, so that several inquirers can share it.
 * A `mistake` that is known already takes its place.
 */
export async function examineHistory(evidence: Evidence, inquiry: Inquiry, mistake?: string) {
  const { followerStore, eventStore, keys } = evidence;
  const stored = await followerStore.bookmark();
  const bookmark = stored && readBookmark(keys, stored.text);
  const booked = bookmark?.ledger ?? EMPTY_LEDGER;
  const pass = new Verification(evidence, inquiry, booked, stored?.turn ?? 0);

  const wrong = mistake ?? (await mixUp(eventStore, keys.installationId, booked.events));
  const found = wrong === undefined ? await faultOfPass(pass) : fault('event', damage(wrong));
  const stale = pass.index.holds && pass.isInPlace ? undefined : BOOKS_ARE_STALE;
  const ofBooks = bookmark ? fault('books', stale) : fault('bookmark', BOOKMARK_UNUSABLE);
  return (witnesses: readonly Checkpoint[]): Verdict => ({
    fault: found ?? unexcused(pass, witnesses) ?? ofBooks,
    events: pass.ledger.events,
    missingCards: pass.values.missing.size,
    heldTurn: pass.marks.heldTurn,
    signed: bookmark?.signed,
    caveats: pass.caveats,
  });
}

/** Checks every event, the values that they refer to, the checkpoints and the index. It changes nothing. */
export async function verifyHistory(evidence: Evidence, inquiry: Inquiry = {}): Promise<Verdict> {
  const { witnesses = [] } = inquiry;
  const stranger = witnesses.find((checkpoint) => !isSignedBy(evidence.keys, checkpoint));
  return (await examineHistory(evidence, inquiry, stranger && notOurs(stranger)))(witnesses);
}

const caveatOf = ({ type, at, data }: Envelope): string =>
  type === 'KeysReplaced'
    ? `The keys were replaced at ${at}, and what the store held then was taken as true.`
    : `A loss was accepted at ${at}: ${String(data.problem)}.`;

/** A verdict as the API and the command give it. */
export const verdictView = ({ fault, events, signed, caveats }: Verdict, witnesses: readonly Checkpoint[]): View => ({
  ok: !fault,
  problem: fault?.detail ?? null,
  events,
  ...(!fault && {
    signedEvents: signed?.events ?? 0,
    witnessedEvents: witnesses.toSorted((a, b) => a.at.localeCompare(b.at)).at(-1)?.events ?? 0,
    checkpoint: signed?.checkpoint ?? null,
  }),
  caveats: caveats.map(caveatOf),
});
