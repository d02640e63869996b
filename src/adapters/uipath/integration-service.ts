import * as t from 'io-ts';
import {
  unavailable,
  type ConnectionResult,
  type ConnectionStore,
  type FolderMap,
} from '../../application/ports/external-stores.js';
import { nullable } from '../../domain/codec.js';
import { FolderKey } from '../../domain/names.js';
import { Secret } from '../../domain/secret.js';
import { BearerToken, refusalOf, reply } from './replies.js';
import type { Tenant } from './tenant.js';

/** UiPath's ids have the form of our folder keys. Nothing in that form needs escaping. */
const Guid = FolderKey;
const Connection = t.type({ state: t.string, folder: t.type({ key: t.string }) });
const Issued = reply({ accessToken: BearerToken }, { expiresIn: nullable(t.number) });

const BROKEN_STATES = ['disabled', 'expired', 'failed'] as const;
/** The error for a connection that does not use OAuth. Its code is documented, and the field that holds it is not. */
const isNotOAuth = (body: unknown): boolean => t.UnknownRecord.is(body) && Object.values(body).includes('CNS1021');

export class IntegrationService implements ConnectionStore {
  readonly name = 'Integration Service';

  constructor(
    private readonly tenant: Tenant,
    private readonly folders: FolderMap,
  ) {}

  serves(folderKey: FolderKey): boolean {
    return this.folders.has(folderKey);
  }

  async token(folderKey: FolderKey, connectionId: string): Promise<ConnectionResult> {
    const folder = this.folders.get(folderKey);
    const path = `connections_/api/v1/Connections/${connectionId}`;
    if (folder === undefined || !Guid.is(connectionId)) return { outcome: 'missing' };

    const { status, body, problem } = await this.tenant.ask(folder, path);
    if (status !== 200 || !Connection.is(body)) return refusalOf(status) ?? unavailable(problem);
    // The service finds a connection by its id in any folder that the operator's application can see.
    if (body.folder.key.toLowerCase() !== folder.toLowerCase()) return { outcome: 'missing' };
    const broken = BROKEN_STATES.find((state) => state === body.state.toLowerCase());
    return broken ? { outcome: broken } : this.#issue(folder, path);
  }

  async #issue(folder: string, path: string): Promise<ConnectionResult> {
    const { status, body, problem } = await this.tenant.ask(folder, `${path}/token?tokenType=direct`);
    if (status === 400 && isNotOAuth(body)) return { outcome: 'yieldsNoToken' };
    if (status !== 200 || !Issued.is(body)) return refusalOf(status) ?? unavailable(problem);
    return { outcome: 'found', token: new Secret(body.accessToken), expiresInSeconds: body.expiresIn ?? undefined };
  }
}
