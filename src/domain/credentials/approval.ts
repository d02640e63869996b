import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Failure } from '../failure.js';
import type { IdentityId } from '../names.js';
import type { Destination } from '../network/destination.js';
import type { ConnectionId } from './connection.js';

/** A secret that an agent refers to, and whose value can change without the agent changing. */
export type SecretRef = { readonly asset: string } | { readonly connection: ConnectionId };

/** Someone who is choosing where secrets go. */
export interface Editor {
  readonly id: IdentityId;
  /** Whether they hold Secrets.Send in the folder of what they are editing. */
  readonly maySendSecrets: boolean;
  /** Whether they hold it in the folder of this secret, which may be another. */
  maySend(secret: SecretRef): boolean;
  /** Who supplied the secret's current value. Nobody did if it does not exist, or is in an external store. */
  keeperOf(secret: SecretRef): IdentityId | undefined;
}

/** Says who chose to have a reference sent to a destination. */
export interface Approval {
  readonly destination: Destination;
  readonly by: IdentityId;
  readonly heldSecretsSend: boolean;
}

/** For anyone else, a value that they give counts as new without being compared, so that no reply confirms a guess. */
export const mayKnow = (editor: Pick<Editor, 'id' | 'maySendSecrets'>, setBy: IdentityId | undefined): boolean =>
  editor.maySendSecrets || editor.id === setBy;

export const approvalFor = (approvals: readonly Approval[], destination: Destination): Approval | undefined =>
  approvals.find((approval) => approval.destination === destination);

/** Asked again before each use, since someone else may have supplied a new value since the approval. */
export const covers = (approval: Approval | undefined, keeper: IdentityId | undefined): boolean =>
  approval !== undefined && (approval.heldSecretsSend || approval.by === keeper);

/** One approval for each destination: the one that stands already, or else the editor's, if they may give it. */
export function approve(
  editor: Editor,
  secrets: readonly SecretRef[],
  destinations: readonly Destination[],
  standing: readonly Approval[] = [],
): Either<Failure, Approval[]> {
  const approvals: Approval[] = [];
  for (const destination of destinations.toSorted()) {
    const kept = approvalFor(standing, destination);
    const approval = kept ?? {
      destination,
      by: editor.id,
      heldSecretsSend: secrets.every((each) => editor.maySend(each)),
    };
    const unknown = !kept && secrets.find((secret) => !covers(approval, editor.keeperOf(secret)));
    if (unknown) return left({ type: 'SecretWouldMove', ...unknown, destination });
    approvals.push(approval);
  }
  return right(approvals);
}
