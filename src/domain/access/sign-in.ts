import { right } from 'fp-ts/lib/Either.js';
import type { Decision, IdentityKind } from '../aggregate.js';
import type { IdentityId, Name } from '../names.js';
import type { Access, AccessEvent } from './access.js';
import type { External } from './identities.js';

/** What a verified token of an issuer says of its bearer. */
export interface SignIn {
  readonly kind: IdentityKind;
  readonly issuer: string;
  readonly subject: string;
  /** For display only. */
  readonly name: Name;
  /** Each once. */
  readonly groups: readonly string[];
  /** The application that the token was issued to, if the token says. */
  readonly client: string | undefined;
  /** In milliseconds since 1970. */
  readonly issuedAt: number;
}

/** The groups that the identity has from now on; undefined if they stay as they are. */
function nextGroups(known: External | undefined, { groups, issuedAt }: SignIn, newestSeen: number) {
  const { groups: held = new Set<string>(), groupsAsOf = 0 } = known ?? {};
  if (issuedAt < Math.max(groupsAsOf, newestSeen)) return undefined;
  // Of two tokens from the same second either may be the older, so neither adds to the other.
  const next = issuedAt === groupsAsOf ? groups.filter((group) => held.has(group)) : groups;
  return next.length === held.size && next.every((group) => held.has(group)) ? undefined : next;
}

/**
 * Creates the identity at first sight, and keeps its groups those of its newest token.
 * A token that changes nothing leaves no event, so `newestSeen` says when the newest of all was issued.
 */
export const recordSignIn =
  (id: IdentityId, signIn: SignIn, newestSeen: number): Decision<Access, AccessEvent> =>
  ({ users }) => {
    const { kind, name, issuer, subject: issuerSubject, issuedAt } = signIn;
    const known = users.get(id);
    const groups = nextGroups(known?.external, signIn, newestSeen);

    const events: AccessEvent[] = [];
    if (!known) events.push({ type: 'IdentityFirstSeen', subject: id, kind, name, issuer, issuerSubject });
    if (groups) events.push({ type: 'GroupsChanged', subject: id, groups: groups.toSorted(), asOf: issuedAt });
    return right(events);
  };
