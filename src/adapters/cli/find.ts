import { FolderKey, IdentityId, nameKey, Slug, TokenId } from '../../domain/names.js';
import type { ApiClient, ItemOf } from './api-client.js';
import { CommandError } from './command-error.js';
import { Refusal } from './refusal.js';

// People name things; the API takes ids. An id is passed on as it is, which needs no permission to list.

export const named = <Item extends { readonly name: string }>(items: readonly Item[], name: string): Item[] =>
  items.filter((item) => nameKey(item.name) === nameKey(name.trim()));

export function only<Item extends { readonly name: string }>(kind: string, items: readonly Item[], name: string): Item {
  const [item, another] = named(items, name);
  if (item && !another) return item;
  const cause = item
    ? `More than one ${kind} is named "${name}": give its id`
    : `There is no ${kind} "${name}" for you`;
  throw new CommandError(`${cause}. See "gatehouse ${kind} list".`);
}

export const searchFor = (name: string) => ({ query: { search: name.trim() } });

export async function findFolder(api: ApiClient, folder = api.target.folder): Promise<{ folderKey: string }> {
  if (FolderKey.is(folder)) return { folderKey: folder };
  const [found] = named(await api.list('listFolders', searchFor(folder)), folder);
  if (found) return { folderKey: found.key };
  throw new CommandError(
    `There is no folder "${folder}" that you can enter. Name one from "gatehouse folder list" with --folder.`,
  );
}

/** By the word that their commands begin with. */
export const IDENTITIES = {
  user: { kind: 'user', listing: 'listUsers', switching: 'switchUser' },
  app: { kind: 'application', listing: 'listApplications', switching: 'switchApplication' },
} as const;
export type IdentityNoun = keyof typeof IDENTITIES;

/** Without a name, it is the caller. A name that several have, as an issuer's users may, finds nobody. */
export async function findIdentity(
  api: ApiClient,
  name: string | undefined,
  nouns: readonly [IdentityNoun, ...IdentityNoun[]],
): Promise<{ identityId: string }> {
  if (IdentityId.is(name)) return { identityId: name };
  if (name === undefined) return { identityId: (await api.send('whoAmI', {})).id };
  try {
    const lists = await Promise.all(nouns.map((noun) => api.list(IDENTITIES[noun].listing, searchFor(name))));
    return { identityId: only(nouns[0], lists.flat(), name).id };
  } catch (error) {
    if (!(error instanceof Refusal && error.code === 'PERMISSION_MISSING')) throw error;
    // Not everyone may list identities, but everyone may name themselves.
    const [me] = named([await api.send('whoAmI', {})], name);
    if (me) return { identityId: me.id };
    throw error;
  }
}

/** A user or an application. */
export const findUser = (api: ApiClient, user: string | undefined) => findIdentity(api, user, ['user', 'app']);

/** Whatever could be a slug is taken for one. */
export async function findAgent(
  api: ApiClient,
  agent: string,
  folder?: { folderKey: string },
): Promise<{ folderKey: string; slug: string }> {
  const params = folder ?? (await findFolder(api));
  if (Slug.is(agent)) return { ...params, slug: agent };
  return { ...params, slug: only('agent', await api.list('listAgents', { params, ...searchFor(agent) }), agent).slug };
}

/** The id of a personal token or of a client secret. */
export async function tokenNamed(noun: string, name: string, list: () => Promise<ItemOf<'listTokens'>[]>) {
  if (TokenId.is(name)) return name;
  const tokens = await list();
  // What was given may be the token itself, so it is not repeated.
  if (named(tokens, name).length === 0)
    throw new CommandError(`There is no ${noun} of that name or id. See "gatehouse ${noun} list".`);
  return only(noun, tokens, name).id;
}

export async function findToken(api: ApiClient, user: string | undefined, token: string) {
  const params = await findIdentity(api, user, ['user']);
  return { ...params, tokenId: await tokenNamed('token', token, () => api.list('listTokens', { params })) };
}
