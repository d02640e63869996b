import * as t from 'io-ts';
import { listOf, matching, nullable, oneOf, scalar, struct } from '../../domain/codec.js';
import { IdentityId } from '../../domain/names.js';
import { Instant } from './common.js';

const value = scalar<unknown>('any JSON value; left out where there was or is none', {}, (input) => input);

/** With `secretChanged`, a secret behind a mask was replaced, though the two sides may read alike. */
export const Difference = struct({ field: t.string }, { before: value, after: value, secretChanged: t.boolean });
export type Difference = t.TypeOf<typeof Difference>;

const Actor = struct(
  { kind: oneOf(['user', 'application', 'operator']), name: t.string },
  { id: t.string, tokenId: t.string, tokenIssuedBy: nullable(t.string) },
);

export const HistoryEntry = struct({
  id: t.string,
  type: t.string,
  subjectId: t.string,
  /** The last that it had. */
  subjectName: nullable(t.string),
  folderKey: nullable(t.string),
  /** The subject's; or for a change of members or groups, the membership's. */
  revision: t.number,
  at: Instant,
  actor: Actor,
  traceId: t.string,
  changes: t.UnknownRecord,
  diff: listOf(Difference),
});
export type HistoryEntry = t.TypeOf<typeof HistoryEntry>;

export const eventFilters = {
  actorId: IdentityId,
  type: matching('the type of an event, such as AgentRegistered', /^[A-Z][A-Za-z]{1,63}$/),
  from: Instant,
  to: Instant,
};

/** Every subject's id has the form of an identity's. */
export const subjectId = IdentityId;
export const of = oneOf(['tenant', 'installation']);
