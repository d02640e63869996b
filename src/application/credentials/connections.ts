import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { mayKnow } from '../../domain/credentials/approval.js';
import * as decide from '../../domain/credentials/connection-decisions.js';
import { DISABLED, folderConnections, isVisibleTo, type ConnectionId } from '../../domain/credentials/connection.js';
import { ifRevisionIs, unlessChangedSince } from '../../domain/revisions.js';
import { fail, newId } from '../effects.js';
import { awaiting } from '../projections/memo.js';
import { listPage, sequencePage, type UseCase } from '../use-case.js';
import { showConnection, type ViewNeeds } from './connection-views.js';
import { allKeptFor, grantSlotOf, secretsOfConnection } from './credential-index.js';
import { editorOf, type EditorNeeds } from './editor.js';
import { inDetail } from './in-detail.js';
import { authorOfRemoval, findConnection, findToChange, stewardOf } from './locate-connection.js';
import { NewValues } from './new-values.js';
import { readTerms } from './read-terms.js';

type Needs = ViewNeeds | EditorNeeds;

export const listConnections: UseCase<'listConnections', Needs> =
  (services) =>
  (caller, { params: { folderKey }, query }) =>
    pipe(
      listPage(services.journals.connections.state(folderKey).byId, query, {
        view: ({ id }) => showConnection(services, caller, id),
        visible: (connection) => isVisibleTo(connection, caller.actor.id),
        text: ({ name }) => name,
      }),
      TE.flatMap(sequencePage),
    );

export const getConnection: UseCase<'getConnection', Needs> =
  (services) =>
  (caller, { params }) =>
    TE.flatMap(TE.fromEither(findConnection(services, caller, params)), () =>
      showConnection(services, caller, params.connectionId),
    );

export const createConnection: UseCase<'createConnection', Needs> =
  (services) =>
  (caller, { params: { folderKey }, body: { name, kind, personal, isEnabled = true, ...given } }) => {
    const [id, owner] = [newId<ConnectionId>(), personal ? caller.actor.id : null];
    const values = new NewValues(services.sealed, secretsOfConnection(id));
    return pipe(
      TE.fromEither(stewardOf(caller, folderKey, owner)),
      TE.flatMap((author) =>
        TE.flatMap(
          readTerms(kind, given, undefined, values, () => false),
          ({ terms, clientSecret = null }) => {
            const connection = { id, name, owner, isEnabled, terms, clientSecret };
            const decision = decide.createConnection(connection, editorOf(services, caller, folderKey));
            return services.journals.connections.execute(folderKey, author, decision, values.added);
          },
        ),
      ),
      TE.flatMap(() => showConnection(services, caller, id)),
    );
  };

export const editConnection: UseCase<'editConnection', Needs> =
  (services) =>
  (caller, { params, body: { name, isEnabled, confirmOrigin, ...given }, ifMatch }) => {
    const editor = editorOf(services, caller, params.folderKey);
    const { folderKey, connectionId: id } = params;
    const values = new NewValues(services.sealed, secretsOfConnection(id));
    return TE.flatMap(TE.fromEither(findToChange(services, caller, params)), ({ placed: { connection }, author }) =>
      pipe(
        readTerms(connection.terms.kind, given, connection, values, (setBy) => mayKnow(editor, setBy)),
        TE.flatMap((read) => {
          const edit = decide.editConnection({ name, isEnabled, ...read }, editor, confirmOrigin);
          const decision = folderConnections.on(id, ifRevisionIs(ifMatch, unlessChangedSince(connection, edit)));
          return services.journals.connections.execute(folderKey, author, decision, values.added);
        }),
        TE.flatMap(({ byId }) => {
          const lostItsGrant = connection.authorization && !byId.get(id)?.authorization;
          return lostItsGrant ? services.sealed.erase([grantSlotOf(id)]) : TE.right(undefined);
        }),
        TE.flatMap(() => showConnection(services, caller, id)),
      ),
    );
  };

export const removeConnection: UseCase<'removeConnection', Needs> =
  (services) =>
  (caller, { params, ifMatch }) =>
    pipe(
      TE.fromEither(authorOfRemoval(services, caller, params)),
      TE.flatMap((author) => {
        const decision = folderConnections.on(params.connectionId, ifRevisionIs(ifMatch, decide.removeConnection));
        return services.journals.connections.execute(params.folderKey, author, decision);
      }),
      TE.flatMap(() => services.sealed.erase(allKeptFor(params.connectionId))),
      TE.as(undefined),
    );

/** Gets a token as a call would, and sends it nowhere. */
export const testConnection: UseCase<'testConnection', Needs> =
  (services) =>
  (caller, { params }) =>
    pipe(
      TE.fromEither(findToChange(services, caller, params)),
      TE.flatMap(({ placed }) =>
        placed.connection.isEnabled ? awaiting(() => services.connectionTokens.get(placed)) : fail(DISABLED),
      ),
      TE.mapError(inDetail),
      TE.flatMap(() => showConnection(services, caller, params.connectionId)),
    );
