import { FolderKey, IdentityId, nameKey, Slug, TokenId } from '../../domain/names.js';
import type { ApiClient } from './api-client.js';
import { CommandError } from './command-error.js';

// People name things; the API takes ids. An id is passed on as it is, which needs no permission to list.

const named = <Item extends { readonly name: string }>(items: readonly Item[], name: string): Item[] =>
  items.filter((item) => nameKey(item.name) === nameKey(name.trim()));

function only<Item extends { readonly name: string }>(kind: string, items: readonly Item[], name: string): Item {
  const [item, another] = named(items, name);
  if (item && !another) return item;
  const cause = item
    ? `More than one ${kind} is named "${name}": give its id`
    : `There is no ${kind} "${name}" for you`;
  throw new CommandError(`${cause}. See "gatehouse ${kind} list".`);
}

const searchFor = (name: string) => ({ query: { search: name.trim() } });

export async function findFolder(api: ApiClient, folder = api.target.folder): Promise<{ folderKey: string }> {
  if (FolderKey.is(folder)) return { folderKey: folder };
  const [found] = named(await api.list('listFolders', searchFor(folder)), folder);
  if (found) return { folderKey: found.key };
  throw new CommandError(
    `There is no folder "${folder}" that you can enter. Name one from "gatehouse folder list" with --folder.`,
  );
}

/** Without a name, it is the caller. */
export async function findUser(api: ApiClient, user: string | undefined): Promise<{ identityId: string }> {
  if (IdentityId.is(user)) return { identityId: user };
  // Not everyone may list users, but everyone may name themselves.
  const me = await api.send('whoAmI', {});
  if (user === undefined || named([me], user).length > 0) return { identityId: me.id };
  return { identityId: only('user', await api.list('listUsers', searchFor(user)), user).id };
}

/** Whatever could be a slug is taken for one. */
export async function findAgent(api: ApiClient, agent: string): Promise<{ folderKey: string; slug: string }> {
  const params = await findFolder(api);
  if (Slug.is(agent)) return { ...params, slug: agent };
  return { ...params, slug: only('agent', await api.list('listAgents', { params, ...searchFor(agent) }), agent).slug };
}

export async function findToken(api: ApiClient, user: string | undefined, token: string) {
  const params = await findUser(api, user);
  if (TokenId.is(token)) return { ...params, tokenId: token };
  const tokens = await api.list('listTokens', { params });
  // What was given may be the token itself, so it is not repeated.
  if (named(tokens, token).length === 0) {
    throw new CommandError('The user has no token of that name or id. See "gatehouse token list".');
  }
  return { ...params, tokenId: only('token', tokens, token).id };
}
