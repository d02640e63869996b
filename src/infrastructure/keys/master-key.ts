import { randomBytes } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Secret } from '../../domain/secret.js';
import type { Settings } from '../settings/settings.js';
import { StartupError } from '../startup-error.js';

/** Gives a master key. It may make one only where none is needed to open what is there. */
export type MasterKeySource = (mayGenerate: boolean) => Buffer;

export function decodeKey(text: string, source: string): Buffer {
  if (/^[\w+/-]{43}=?$/.test(text.trim())) return Buffer.from(text.trim(), 'base64');
  throw new StartupError(`${source} must be 32 bytes in base64. Make one with: openssl rand -base64 32`);
}

/** Where a generated key lies. A store that outlives the data directory must not depend on one. */
export const masterKeyFile = ({ dataDir, database, eventStore }: Settings): string | undefined =>
  (database ?? eventStore) ? undefined : resolve(dataDir, 'master.key');

/** Where a rotation keeps the key that it generated, until the store is wrapped with that. */
export const waitingFile = (file: string): string => `${file}.next`;

/** The store must not come to depend on a name that a power cut could take back. */
function renameDurably(from: string, to: string): void {
  renameSync(from, to);
  if (process.platform === 'win32') return;
  const directory = openSync(dirname(to), 'r');
  fsyncSync(directory);
  closeSync(directory);
}

/** Moves a key out of use, and says where to. It is kept, since it may be all that opens some backup. */
export function retire(file: string | undefined): string | undefined {
  if (file === undefined || !existsSync(file)) return undefined;
  const retired = `${file}.until-${new Date().toISOString().replace(/\D/g, '')}`;
  renameDurably(file, retired);
  return retired;
}

export const keyInFile =
  (file: string): MasterKeySource =>
  (mayGenerate) => {
    if (!existsSync(file)) {
      if (existsSync(waitingFile(file)))
        throw new StartupError('A rotation was cut short: repeat gatehouse key rotate');
      if (!mayGenerate)
        throw new StartupError(`The master key is missing. Set GATEHOUSE_MASTER_KEY, or restore ${file}`);
      writeFileSync(`${file}.new`, `${randomBytes(32).toString('base64')}\n`, { mode: 0o600, flush: true });
      renameDurably(`${file}.new`, file);
    }
    return decodeKey(readFileSync(file, 'utf8'), file);
  };

/** The key from the settings if there is one, or else the one in the file. */
export function masterKeyFrom(given: Secret | undefined, file: string | undefined): MasterKeySource {
  if (given) {
    const key = decodeKey(given.reveal(), 'GATEHOUSE_MASTER_KEY');
    return () => key;
  }
  if (file !== undefined) return keyInFile(file);
  throw new StartupError(
    'A store outside the data directory needs GATEHOUSE_MASTER_KEY. For a new one, make it with: openssl rand -base64 32',
  );
}
