import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import { approve, type Approval, type Editor } from '../credentials/approval.js';
import { namesAll } from '../credentials/confirmation.js';
import type { ConnectionId, ConnectionUse } from '../credentials/connection.js';
import type { Failure } from '../failure.js';
import type { Destination } from '../network/destination.js';
import type { Sealed } from '../secret.js';
import { headerNamed, mergeHeaders, type Header, type HeaderInput } from './headers.js';
import { maySend, newDestinations } from './moves.js';
import type { Configuration, RemoteAgent } from './remote-agent.js';

export type Credentials = Pick<Configuration, 'headers' | 'connection'>;

export interface CredentialsEdit {
  readonly headers?: readonly HeaderInput<Sealed>[];
  readonly connectionId?: ConnectionId | null;
  /** Replaces the standing approvals with the editor's. It names the destinations, so nobody approves one that they have not seen. */
  readonly approveSecrets?: string;
}

/** The stored headers that an edit keeps without giving their values again. */
const keptUnseen = (stored: readonly Header[], given: CredentialsEdit['headers']): readonly Header[] =>
  stored.filter(({ name }) => {
    const entry = given && headerNamed(given, name);
    return given === undefined || (entry !== undefined && entry.value === undefined);
  });

/** The agent's credentials after an edit, if the editor may have all of them sent to these destinations. */
export function credentialsFor(
  destinations: readonly Destination[],
  agent: RemoteAgent | undefined,
  edit: CredentialsEdit,
  editor: Editor,
): E.Either<Failure, Credentials> {
  const { approveSecrets } = edit;
  if (approveSecrets !== undefined && !namesAll(approveSecrets, destinations)) {
    return E.left({ type: 'ApprovalIncomplete', destinations });
  }
  const stored = agent?.headers ?? [];
  const standing = (approvals: readonly Approval[] | undefined) => (approveSecrets === undefined ? approvals : []);

  const approveHeader = (header: Header): E.Either<Failure, Header> => {
    const assets = header.references?.assets.map((asset) => ({ asset }));
    if (!assets) return E.right(header);
    return pipe(
      approve(editor, assets, destinations, standing(header.approvals)),
      E.map((approvals) => ({ ...header, approvals })),
    );
  };

  const approveConnection = (): E.Either<Failure, ConnectionUse | null> => {
    const before = agent?.connection;
    const { connectionId: id = before?.id } = edit;
    if (!id) return E.right(null);
    return pipe(
      approve(editor, [{ connection: id }], destinations, standing(before?.id === id ? before.approvals : [])),
      E.map((approvals) => ({ id, approvals })),
    );
  };

  return pipe(
    edit.headers ? mergeHeaders(stored, edit.headers, editor.id) : E.right(stored),
    E.tap(() => maySend(editor, keptUnseen(stored, edit.headers), newDestinations(agent, destinations))),
    E.flatMap(E.traverseArray(approveHeader)),
    E.bindTo('headers'),
    E.bind('connection', approveConnection),
  );
}
