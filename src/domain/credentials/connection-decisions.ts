import { isLeft, left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Decision } from '../aggregate.js';
import type { Failure } from '../failure.js';
import type { IdentityId } from '../names.js';
import { originOf } from '../network/address.js';
import { thatChange } from '../revisions.js';
import type { Sealed } from '../secret.js';
import type { Editor } from './approval.js';
import { confirmed, type Confirmation } from './confirmation.js';
import { folderConnections, type Connection, type ConnectionEvent, type Terms } from './connection.js';

type Sender = Pick<Editor, 'id' | 'maySendSecrets'>;

/** Fields to change. Those left out keep their values. */
export interface ConnectionEdit extends Partial<Pick<Connection, 'name' | 'isEnabled' | 'terms'>> {
  readonly clientSecret?: Sealed | null;
}

/** The operator's credential opens every connection in the external folder, whoever made it there. */
const NAMES_OTHERS_SECRET: Failure = { type: 'PermissionMissing', permission: 'Secrets.Send' };

const urlOf = (terms: Terms) => ('tokenUrl' in terms ? terms.tokenUrl.url : undefined);
const termsSetBy = (editor: Sender) => ({ by: editor.id, heldSecretsSend: editor.maySendSecrets });

export const createConnection = (
  { id, clientSecret, ...fields }: Required<ConnectionEdit> & Pick<Connection, 'id' | 'owner'>,
  editor: Sender,
) =>
  folderConnections.keepingUnique(() => {
    if (fields.terms.kind === 'integration-service' && !editor.maySendSecrets) return left(NAMES_OTHERS_SECRET);
    const secret = clientSecret && { value: clientSecret, setBy: editor.id };
    return right([
      {
        type: 'ConnectionCreated',
        subject: id,
        ...fields,
        termsSet: termsSetBy(editor),
        clientSecret: secret,
        authorization: null,
      },
    ]);
  });

/** New terms could send the client secret elsewhere, or spend it on a token that its keeper never meant to give. */
function refuseNewTerms(connection: Connection, edit: ConnectionEdit, editor: Sender): Failure | undefined {
  const { terms = connection.terms } = edit;
  if (editor.maySendSecrets) return undefined;
  if (terms.kind === 'integration-service') return NAMES_OTHERS_SECRET;
  const kept = edit.clientSecret === undefined ? connection.clientSecret : null;
  const { query } = terms.tokenUrl;
  const keepsQuery = query && 'tokenUrl' in connection.terms && query.id === connection.terms.tokenUrl.query?.id;
  if ((!kept || kept.setBy === editor.id) && (!keepsQuery || connection.termsSet.by === editor.id)) return undefined;
  return { type: 'SecretWouldMove', clientSecretOf: connection.name, destination: originOf(terms.tokenUrl) };
}

/** Whoever runs the token URL gets the client secret, and what a consent gives. */
export function mayEntrust(
  { terms, termsSet }: Connection,
  who: IdentityId,
  confirmation: Confirmation,
): Either<Failure, void> {
  const isInDoubt = 'tokenUrl' in terms && termsSet.by !== who && !termsSet.heldSecretsSend;
  return confirmed({ chosenAs: 'the token URL' }, isInDoubt ? [originOf(terms.tokenUrl)] : [], confirmation);
}

export const editConnection =
  (edit: ConnectionEdit, editor: Sender, confirmation?: Confirmation): Decision<Connection, ConnectionEvent> =>
  (connection) => {
    const { id: subject, clientSecret: stored } = connection;
    const { name = connection.name, isEnabled = connection.isEnabled, terms = connection.terms } = edit;
    const hasNewTerms = JSON.stringify(terms) !== JSON.stringify(connection.terms);
    const refusal = hasNewTerms && refuseNewTerms(connection, edit, editor);
    if (refusal) return left(refusal);

    const given = edit.clientSecret;
    const isKept = given === undefined || given?.id === stored?.value.id;
    const clientSecret = isKept ? stored : given && { value: given, setBy: editor.id };
    // Changing another of the terms must not make the token URL look like the editor's own choice.
    const isAtSameUrl = urlOf(terms) === urlOf(connection.terms);
    const entrusted = mayEntrust(connection, editor.id, confirmation);
    if (isAtSameUrl && (hasNewTerms || (given && !isKept)) && isLeft(entrusted)) return entrusted;

    return right(
      thatChange<ConnectionEvent>(connection, [
        { type: 'ConnectionRenamed', subject, name },
        // A refresh token was granted under the old terms, and never goes out under new ones.
        hasNewTerms
          ? {
              type: 'ConnectionReconfigured',
              subject,
              terms,
              termsSet: termsSetBy(editor),
              clientSecret,
              authorization: null,
            }
          : { type: 'ConnectionSecretChanged', subject, clientSecret },
        { type: isEnabled ? 'ConnectionEnabled' : 'ConnectionDisabled', subject, isEnabled },
      ]),
    );
  };

/** A grant holds only under the terms that it was asked for. */
export const recordAuthorization =
  (grantId: string, by: IdentityId, grantedUnder: Terms): Decision<Connection, ConnectionEvent> =>
  ({ id, terms }) =>
    terms === grantedUnder
      ? right([{ type: 'ConnectionAuthorized', subject: id, authorization: { grantId, by } }])
      : left({ type: 'ChangedMeanwhile' });

export const removeConnection: Decision<Connection, ConnectionEvent> = ({ id }) =>
  right([{ type: 'ConnectionRemoved', subject: id }]);
