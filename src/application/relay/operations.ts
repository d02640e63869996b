import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { authorize } from '../../domain/access/authorization.js';
import type { Decision } from '../../domain/aggregate.js';
import type { FolderKey, RelayId } from '../../domain/names.js';
import * as decide from '../../domain/relay/relay.js';
import { ifRevisionIs } from '../../domain/revisions.js';
import { hashOfToken, newToken } from '../access/authenticate.js';
import type { RequestOf } from '../api/routes.js';
import { fail, found, newId, type Attempt } from '../effects.js';
import type { Services } from '../services.js';
import { listPage, type Caller, type UseCase } from '../use-case.js';
import { isVisible, relayView } from './views.js';

type Needs = 'journals' | 'relayLinks';
type Parts = Pick<Services, Needs>;

function show({ relayLinks }: Pick<Services, 'relayLinks'>, caller: Caller, id: RelayId) {
  const relay = caller.tenant.relays.byId.get(id);
  return pipe(
    found(relay && isVisible(caller, relay) ? relay : undefined, 'relay'),
    TE.map((visible) => relayView(relayLinks, caller, visible)),
  );
}

const foldersExist = ({ tenant }: Caller, keys: readonly FolderKey[] = []): Attempt<unknown> =>
  keys.every((key) => tenant.access.folders.get(key)) ? TE.Do : fail({ type: 'NoFolderAccess' });

const change = (
  { journals }: Parts,
  caller: Caller,
  { params, ifMatch }: Pick<RequestOf<'revokeRelay'>, 'params' | 'ifMatch'>,
  decision: Decision<decide.Relay, decide.RelayEvent>,
) =>
  journals.relays.execute(
    caller.tenant.id,
    caller,
    decide.tenantRelays.on(params.relayId, ifRevisionIs(ifMatch, decision)),
  );

const listRelays: UseCase<'listRelays', 'relayLinks'> =
  ({ relayLinks }) =>
  (caller, { query }) =>
    listPage(caller.tenant.relays.byId, query, {
      view: (relay) => relayView(relayLinks, caller, relay),
      visible: (relay) => isVisible(caller, relay),
      text: ({ name }) => name,
    });

const getRelay: UseCase<'getRelay', 'relayLinks'> =
  (services) =>
  (caller, { params }) =>
    show(services, caller, params.relayId);

const createRelay: UseCase<'createRelay', Needs> =
  (services) =>
  (caller, { body }) => {
    const [id, token] = [newId<RelayId>(), newToken('relay token')];
    const decision = decide.createRelay({ id, ...body, tokenHash: hashOfToken(token) });
    return pipe(
      foldersExist(caller, body.folderKeys),
      TE.flatMap(() => services.journals.relays.execute(caller.tenant.id, caller, decision)),
      TE.flatMap(() => show(services, caller, id)),
      TE.map((view) => ({ ...view, token: token.reveal() })),
    );
  };

const editRelay: UseCase<'editRelay', Needs> = (services) => (caller, request) =>
  pipe(
    foldersExist(caller, request.body.folderKeys),
    TE.flatMap(() => change(services, caller, request, decide.editRelay(request.body))),
    TE.flatMap(() => show(services, caller, request.params.relayId)),
  );

/** Whoever gets the new token can stand in for the relay, and so read every secret that is sent through it. */
const rotateRelayToken: UseCase<'rotateRelayToken', Needs> = (services) => (caller, request) => {
  const token = newToken('relay token');
  const rotate = (relay: decide.Relay) =>
    E.flatMap(authorize(caller.tenant.access, caller.actor.id, 'tenant', ['Secrets.Send']), () =>
      decide.rotateToken(hashOfToken(token))(relay),
    );
  return pipe(
    change(services, caller, request, rotate),
    TE.flatMap(() => show(services, caller, request.params.relayId)),
    TE.map((view) => ({ ...view, token: token.reveal() })),
  );
};

const revokeRelay: UseCase<'revokeRelay', Needs> = (services) => (caller, request) =>
  TE.as(change(services, caller, request, decide.revokeRelay), undefined);

export const relayUseCases = { listRelays, createRelay, getRelay, editRelay, rotateRelayToken, revokeRelay };
