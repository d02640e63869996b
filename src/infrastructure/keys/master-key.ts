import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { Secret } from '../../domain/secret.js';
import { StartupError } from '../startup-error.js';

/** Gives the master key. It may make one only for a store that is still empty. */
export type MasterKeySource = (mayGenerate: boolean) => Buffer;

function decodeKey(text: string, source: string): Buffer {
  if (/^[\w+/-]{43}=?$/.test(text.trim())) return Buffer.from(text.trim(), 'base64');
  throw new StartupError(`${source} must be 32 bytes in base64. Make one with: openssl rand -base64 32`);
}

/** The key from the settings if there is one, or else the one in the file. */
export const masterKeyFrom =
  (given: Secret | undefined, file: string | undefined): MasterKeySource =>
  (mayGenerate) => {
    if (given) return decodeKey(given.reveal(), 'GATEHOUSE_MASTER_KEY');
    if (file === undefined) throw new StartupError('A store outside the data directory needs GATEHOUSE_MASTER_KEY');
    if (!existsSync(file)) {
      if (!mayGenerate)
        throw new StartupError(`The master key is missing. Set GATEHOUSE_MASTER_KEY, or restore ${file}`);
      writeFileSync(`${file}.new`, `${randomBytes(32).toString('base64')}\n`, { mode: 0o600, flush: true });
      renameSync(`${file}.new`, file);
    }
    return decodeKey(readFileSync(file, 'utf8'), file);
  };
