import * as t from 'io-ts';
import { listOf, matching, nullable, oneOf, struct } from '../../domain/codec.js';
import { FolderKey } from '../../domain/names.js';
import { Instant } from './common.js';
import { DownloadOf } from './download.js';
import { eventFilters, of, subjectId } from './history-shapes.js';
import type { Route } from './route.js';

export const EXPORT_TYPES = { jsonl: 'application/x-ndjson', csv: 'text/csv' };
export const MAX_CHECKPOINTS = 1000;
/** The first word of a checkpoint. */
export const CHECKPOINT_TAG = 'gatehouse-checkpoint-1';

const Checkpoint = matching('a checkpoint', /^[^]{1,1000}$/);

export const Verdict = struct(
  { ok: t.boolean, problem: nullable(t.string), events: t.number, caveats: listOf(t.string) },
  { signedEvents: t.number, witnessedEvents: t.number, checkpoint: nullable(t.string) },
);
export type Verdict = t.TypeOf<typeof Verdict>;

export const proofRoutes = {
  verifyHistory: {
    method: 'POST',
    path: '/audit/verify',
    summary: 'Check the whole history, also against checkpoints that were kept elsewhere; needs Audit.View anywhere',
    needs: [],
    body: struct({}, { checkpoints: listOf(Checkpoint, MAX_CHECKPOINTS) }),
    reply: Verdict,
  },
  getCheckpoint: {
    method: 'GET',
    path: '/audit/checkpoint',
    summary: 'Get a signed checkpoint that covers every event so far; needs Audit.View anywhere',
    needs: [],
    reply: struct({ checkpoint: t.string, at: Instant, events: t.number, hash: t.string }),
  },
  getPublicKey: {
    method: 'GET',
    path: '/audit/public-key',
    summary: 'Get the Ed25519 key that exports and checkpoints are signed with, as PEM',
    needs: [],
    reply: struct({ installationId: t.string, publicKey: t.string, earlierKeys: listOf(t.string) }),
  },
  exportHistory: {
    method: 'GET',
    path: '/audit/export',
    summary: 'Download a signed export of the history, as far as the caller holds Audit.View',
    needs: [],
    query: struct({}, { format: oneOf(['jsonl', 'csv']), folderKey: FolderKey, ...eventFilters, subjectId, of }),
    reply: new DownloadOf(Object.values(EXPORT_TYPES)),
  },
} as const satisfies Record<string, Route>;
