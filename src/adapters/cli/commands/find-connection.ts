import { ConnectionId } from '../../../domain/credentials/connection.js';
import { nameKey } from '../../../domain/names.js';
import type { ApiClient } from '../api-client.js';
import { CommandError } from '../command-error.js';
import { findFolder } from '../find.js';

/** A name is looked up in the current folder, where a shared connection and a personal one may both have it. */
export async function connectionIdOf(api: ApiClient, connection: string, only?: 'shared'): Promise<string> {
  if (ConnectionId.is(connection)) return connection;
  const listed = await api.list('listConnections', { params: await findFolder(api), query: { search: connection } });
  const [found, another] = listed.filter(
    ({ name, personal }) => nameKey(name) === nameKey(connection) && !(only && personal),
  );
  if (found && !another) return found.id;
  const cause = found
    ? `Both a shared and a personal connection are named "${connection}": give the id`
    : `There is no ${only ? 'shared ' : ''}connection "${connection}" for you in the folder`;
  throw new CommandError(`${cause}. See "gatehouse connection list".`);
}

export const findConnection = async (api: ApiClient, connection: string) => ({
  ...(await findFolder(api)),
  connectionId: await connectionIdOf(api, connection),
});
