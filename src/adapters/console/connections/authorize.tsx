import * as t from 'io-ts';
import { CALLBACK_PATH } from '../../../application/api/connection-routes.js';
import { struct } from '../../../domain/codec.js';
import { send, type ReplyOf } from '../api/client.js';
import { GATEWAY } from '../api/gateway.js';
import { Stored } from '../api/stored.js';
import { useAccess, useFolder, type Access } from '../shell/access.js';
import { currentPlace } from '../shell/location.js';
import { Opener } from '../ui/dialog.js';
import { FormDialog } from '../ui/form.js';
import { Facts } from '../ui/panel.js';

export type Connection = ReplyOf<'getConnection'>;

/** Only the tab that asked for a link hands in its proof, so a link from someone else gains them nothing. */
export const pendingAuthorization = new Stored(
  'sessionStorage',
  'authorization',
  struct({ folderKey: t.string, connectionId: t.string, place: t.string }),
);

export const mayChange = ({ holds, may }: Access, { personal }: Connection): boolean =>
  personal ? may('editConnection') : holds('Connections.Manage');

function AuthorizeDialog({ connection }: { connection: Connection }) {
  const params = { folderKey: useFolder().key, connectionId: connection.id };
  const { authorizationUrl = '', redirectUri = '', tokenUrl, scope } = connection;
  async function leave(confirmOrigin: string | undefined) {
    const publicUrl = `${redirectUri.slice(0, -CALLBACK_PATH.length)}/`;
    if (new URL(publicUrl).href !== GATEWAY.href)
      throw new Error(
        `The provider sends you back to ${publicUrl}. Open the console there, and authorize it from there.`,
      );
    const link = await send('startAuthorization', { params, body: { returnToConsole: true, confirmOrigin } });
    pendingAuthorization.set({ ...params, place: currentPlace() });
    location.assign(link.authorizationUrl);
  }
  return (
    <FormDialog title={`Authorize ${connection.name}`} verb="Continue" submit={leave}>
      <p>
        You sign in at the provider, and come back here.
        {!connection.personal && ' This connection is shared, so everyone who uses it acts as you.'}
      </p>
      <Facts
        of={{
          Provider: <code>{URL.parse(authorizationUrl)?.origin}</code>,
          'Tokens from': <code>{tokenUrl}</code>,
          Scope: scope,
        }}
      />
    </FormDialog>
  );
}

export function AuthorizeButton({ connection }: { connection: Connection }) {
  const access = useAccess();
  if (connection.kind !== 'authorization-code' || !connection.isEnabled || !mayChange(access, connection)) return null;
  const isDue = connection.state === 'RequiresAuthorization';
  return (
    <Opener variant={isDue ? 'primary' : 'quiet'} dialog={<AuthorizeDialog connection={connection} />}>
      {isDue ? 'Authorize' : 'Authorize again'}
    </Opener>
  );
}
