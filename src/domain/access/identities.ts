import type { IdentityKind } from '../aggregate.js';
import { Catalog } from '../catalog.js';
import { nameKey, type IdentityId, type Name } from '../names.js';

/** What an OpenID Connect issuer says of one of its identities. */
export interface External {
  readonly issuer: string;
  readonly subject: string;
  readonly groups: ReadonlySet<string>;
  /** When the token that last changed the groups was issued, in milliseconds since 1970. */
  readonly groupsAsOf: number;
}

/** A user or an application. */
export interface Identity {
  readonly kind: IdentityKind;
  readonly id: IdentityId;
  readonly name: Name;
  readonly isActive: boolean;
  /** Undefined for one of the gateway's own. */
  readonly external: External | undefined;
}

export interface Identities {
  /** Applications too. */
  readonly users: Catalog<IdentityId, Identity>;
  // An issuer's names are in neither of these. People there may choose their own, so nothing is found by them.
  readonly userNames: Map<string, IdentityId>;
  readonly applicationNames: Map<string, IdentityId>;
}

export type IdentityEvent = { readonly subject: IdentityId } & (
  | { readonly type: 'UserCreated' | 'ApplicationCreated'; readonly name: Name }
  | { readonly type: 'UserDisabled' | 'UserEnabled' | 'ApplicationDisabled' | 'ApplicationEnabled' }
  | {
      readonly type: 'IdentityFirstSeen';
      readonly kind: IdentityKind;
      readonly name: Name;
      readonly issuer: string;
      readonly issuerSubject: string;
    }
  | { readonly type: 'GroupsChanged'; readonly groups: readonly string[]; readonly asOf: number }
);

export const IDENTITY_EVENTS = {
  UserCreated: 1,
  UserDisabled: 1,
  UserEnabled: 1,
  ApplicationCreated: 1,
  ApplicationDisabled: 1,
  ApplicationEnabled: 1,
  IdentityFirstSeen: 1,
  GroupsChanged: 1,
};

export const noIdentities = (): Identities => ({
  users: new Catalog(),
  userNames: new Map(),
  applicationNames: new Map(),
});

export const namesOf = (identities: Identities, kind: IdentityKind): Map<string, IdentityId> =>
  kind === 'user' ? identities.userNames : identities.applicationNames;

export function findIdentity({ users }: Identities, id: IdentityId, kind: IdentityKind): Identity | undefined {
  const identity = users.get(id);
  return identity?.kind === kind ? identity : undefined;
}

export function evolveIdentities(identities: Identities, event: IdentityEvent): void {
  const [{ users }, id] = [identities, event.subject];
  switch (event.type) {
    case 'UserCreated':
    case 'ApplicationCreated': {
      const kind = event.type === 'UserCreated' ? 'user' : 'application';
      users.set(id, { kind, id, name: event.name, isActive: true, external: undefined });
      namesOf(identities, kind).set(nameKey(event.name), id);
      break;
    }
    case 'IdentityFirstSeen': {
      const external = { issuer: event.issuer, subject: event.issuerSubject, groups: new Set<string>(), groupsAsOf: 0 };
      users.set(id, { kind: event.kind, id, name: event.name, isActive: true, external });
      break;
    }
    case 'GroupsChanged':
      users.update(id, ({ external, ...identity }) => ({
        ...identity,
        external: external && { ...external, groups: new Set(event.groups), groupsAsOf: event.asOf },
      }));
      break;
    default:
      users.update(id, (identity) => ({ ...identity, isActive: event.type.endsWith('Enabled') }));
  }
}
