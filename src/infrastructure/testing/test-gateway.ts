import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { newToken } from '../../application/access/authenticate.js';
import { createGateway } from '../library/create-gateway.js';
import type { GatewayOptions } from '../library/options.js';
import { GatewayClient } from './gateway-client.js';

export interface TestGateway {
  readonly url: string;
  readonly adminToken: string;
  readonly admin: GatewayClient;
  /** Of the folder Shared. */
  readonly folderKey: string;
  /** A client for a new user, who has these roles in that folder. */
  readonly newUser: (name: string, roles?: string[]) => Promise<GatewayClient>;
  /** Stops it, and deletes its data. */
  readonly close: () => Promise<void>;
}

/** A gateway on a free port and in a temporary directory, which may call agents on loopback. */
export async function startTestGateway({ settings, ...options }: GatewayOptions = {}): Promise<TestGateway> {
  const dataDir = await mkdtemp(join(tmpdir(), 'gatehouse-'));
  const adminToken = settings?.adminToken ?? newToken().reveal();
  let stop: (() => Promise<void>) | undefined;
  const close = async () => {
    await stop?.();
    await rm(dataDir, { recursive: true, force: true });
  };
  try {
    const gateway = await createGateway({
      ...options,
      settings: {
        port: 0,
        dataDir,
        masterKey: randomBytes(32).toString('base64'),
        allowPrivate: ['127.0.0.1/32'],
        logLevel: 'error',
        shutdownGrace: '0s',
        ...settings,
        adminToken,
      },
    });
    stop = gateway.close;
    const { url } = gateway;
    const admin = new GatewayClient(url, adminToken);
    const folderKey = (await admin.list('listFolders', {})).find(({ name }) => name === 'Shared')?.key ?? '';

    const newUser = async (name: string, roles = ['Automation User']) => {
      const { id: identityId } = await admin.send('createUser', { body: { name } });
      await admin.send('setFolderMember', { params: { folderKey, identityId }, body: { roles } });
      const { token } = await admin.send('issueToken', { params: { identityId }, body: { name: 'test' } });
      return new GatewayClient(url, token);
    };
    return { url, adminToken, admin, folderKey, newUser, close };
  } catch (error) {
    await close();
    throw error;
  }
}
