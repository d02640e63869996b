import type * as t from 'io-ts';
import type { Permission } from '../../domain/access/permissions.js';
import type { Struct } from '../../domain/codec.js';
import type { ConnectionId } from '../../domain/credentials/connection.js';
import type { FolderKey, IdentityId, RelayId, TokenId } from '../../domain/names.js';

export const API_BASE = '/{org}/{tenant}/api/v1';

export type AnyStruct = t.Mixed & Pick<Struct<t.Props, t.Props>, 'required' | 'optional'>;

/** One operation of the management API. Validation, permission checks, OpenAPI and the client all derive from it. */
export interface Route {
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  readonly path: string;
  readonly summary: string;
  /**
   * The caller needs one of these: in the folder if the path has `{folderKey}`, else for the whole tenant.
   * An empty list asks only for access to the folder or tenant, and leaves the rest to the use case.
   */
  readonly needs: readonly Permission[];
  readonly query?: AnyStruct;
  readonly body?: AnyStruct;
  /** Takes `If-Match` with a revision. */
  readonly conditional?: true;
  readonly creates?: true;
  /** It reads history, which those who audit the whole tenant may do in a deleted folder too. */
  readonly looksBack?: true;
  /** Without one, the answer is 204. */
  readonly reply?: t.Mixed;
}

interface IdParameters {
  folderKey: FolderKey;
  identityId: IdentityId;
  tokenId: TokenId;
  connectionId: ConnectionId;
  relayId: RelayId;
}

export const ID_PARAMETERS: readonly string[] = [
  'folderKey',
  'identityId',
  'tokenId',
  'connectionId',
  'relayId',
] satisfies (keyof IdParameters)[];

type NamesIn<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | NamesIn<Rest> : never;

export type ParamsOf<R extends Route> = {
  readonly [Name in NamesIn<R['path']>]: Name extends keyof IdParameters ? IdParameters[Name] : string;
};

export type Decoded<R, Part extends string> = R extends Record<Part, infer C extends t.Mixed> ? t.TypeOf<C> : undefined;

export const statusOf = (route: Route): number => (route.creates ? 201 : route.reply ? 200 : 204);

export const parametersIn = (path: string): string[] => [...path.matchAll(/\{(\w+)\}/g)].map(([, name = '']) => name);

export const fillPath = (path: string, fill: (name: string) => string): string =>
  path.replace(/\{(\w+)\}/g, (_, name: string) => fill(name));
