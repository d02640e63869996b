import { isLeft, isRight, left, right, type Either } from 'fp-ts/lib/Either.js';
import { isObject, type JsonObject } from '../json/parse.js';
import { GroupName, Name } from '../names.js';
import type { AccessFailure } from './failures.js';
import type { SignIn } from './sign-in.js';

const MAX_GROUPS = 256;
/** OpenID Connect's own limit. */
const MAX_SUBJECT_LENGTH = 255;

/** How to read one issuer's tokens. */
export interface ClaimRules {
  readonly issuer: string;
  readonly subjectClaim: string;
  readonly groupsClaim: string;
  /** The public client that people sign in with. */
  readonly clientId: string | undefined;
}

const text = (value: unknown) => (typeof value === 'string' && value !== '' ? value : undefined);

/** A claim by its whole name, which may be a URL, or else by a path such as `realm_access.roles`. */
const claimAt = (claims: JsonObject, name: string): unknown =>
  claims[name] ?? name.split('.').reduce<unknown>((at, key) => (isObject(at) ? at[key] : undefined), claims);

const clientOf = (claims: JsonObject) =>
  text(claims.client_id ?? claims.azp ?? claims.appid ?? claims.cid ?? claims.clientId);

const SIGNS_OF_A_PERSON = ['auth_time', 'sid', 'preferred_username', 'email', 'upn'];

/** No standard says that nobody is behind a token, so this knows each of the common ways. */
function isApplication(claims: JsonObject): boolean {
  const { sub, oid, idtyp, gty, preferred_username: username } = claims;
  // Entra ID says so outright if it is asked to.
  if (idtyp !== undefined) return idtyp === 'app';
  if (gty === 'client-credentials') return true;
  // Keycloak gives a client's service account a user name.
  if ((claims.client_id ?? claims.clientId) && text(username)?.startsWith('service-account-')) return true;
  // An issuer can be set up to leave out people's subjects, and they must not all become their one client.
  if (SIGNS_OF_A_PERSON.some((name) => name in claims)) return false;
  if (sub === undefined) return claims.client_id !== undefined;
  return sub === clientOf(claims) || (sub === oid && claims.scp === undefined);
}

/** An issuer signs ID, refresh and logout tokens with the same keys, and hands them to parties that must not call. */
function isAccessToken(type: unknown, claims: JsonObject, { clientId }: ClaimRules): boolean {
  const declared =
    text(type)
      ?.toLowerCase()
      .replace(/^application\//, '') ?? 'jwt';
  if (declared !== 'jwt') return declared === 'at+jwt';
  const use = text(claims.token_use ?? claims.typ)?.toLowerCase();
  if (use !== undefined) return use === 'access' || use === 'bearer';
  if (['nonce', 'at_hash', 'c_hash', 'events'].some((name) => name in claims)) return false;
  const isForLoginClient = [claims.aud].flat().includes(clientId);
  return !isForLoginClient || (claims.scope ?? claims.scp) !== undefined || isApplication(claims);
}

function groupsIn(claims: JsonObject, claim: string): Either<AccessFailure, string[]> {
  const given = claimAt(claims, claim);
  const pointsElsewhere = isObject(claims._claim_names) && claim in claims._claim_names;
  if (given === undefined && (pointsElsewhere || (claim === 'groups' && claims.hasgroups)))
    return left({ type: 'TokenOmitsGroups' });

  const listed = [given ?? []].flat();
  if (listed.some((group) => typeof group !== 'string'))
    return left({ type: 'TokenClaimUnusable', claim, expected: 'a list of names' });
  // A group that no mapping could name gives nothing, so it need not be kept.
  const groups = [...new Set(listed.filter(GroupName.is))];
  return groups.length > MAX_GROUPS
    ? left({ type: 'TokenClaimUnusable', claim, expected: `a list of at most ${MAX_GROUPS} groups` })
    : right(groups);
}

/** Reads a token whose signature, issuer, audience and times have been checked. `type` is its header's `typ`. */
export function readSignIn(type: unknown, claims: JsonObject, rules: ClaimRules): Either<AccessFailure, SignIn> {
  if (!isAccessToken(type, claims, rules)) return left({ type: 'TokenIsNoAccessToken' });

  const [kind, client] = [isApplication(claims) ? 'application' : 'user', clientOf(claims)] as const;
  const subject = text(claimAt(claims, rules.subjectClaim) ?? (kind === 'application' ? client : undefined));
  if (subject === undefined || subject.length > MAX_SUBJECT_LENGTH) {
    const expected = `text of 1 to ${MAX_SUBJECT_LENGTH} characters`;
    return left({ type: 'TokenClaimUnusable', claim: rules.subjectClaim, expected });
  }
  const groups = groupsIn(claims, rules.groupsClaim);
  if (isLeft(groups)) return groups;

  const names = kind === 'user' ? [claims.preferred_username, claims.upn, claims.email, claims.name] : [client];
  const name = [...names, subject].map((each) => Name.decode(each)).find(isRight)?.right ?? (kind as Name);
  const issuedAt = Number(claims.iat) * 1000;
  return right({ kind, issuer: rules.issuer, subject, name, groups: groups.right, client, issuedAt });
}
