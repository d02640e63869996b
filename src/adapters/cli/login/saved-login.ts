import { hash } from 'node:crypto';
import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as t from 'io-ts';
import { SignInOption } from '../../../application/api/sign-in.js';
import { variable, type Environment } from '../../../application/environment.js';
import { struct } from '../../../domain/codec.js';
import { CommandError } from '../command-error.js';
import { jsonIn } from '../http.js';

const Login = struct(
  { url: t.string, org: t.string, tenant: t.string, token: t.string },
  // A personal token has none of these. `expiresAt` is in milliseconds since 1970.
  { signIn: SignInOption, refreshToken: t.string, expiresAt: t.number },
);
export type Login = t.TypeOf<typeof Login>;

/** Longer than a refresh can take, so a lock of this age was left by a command that died. */
const STALE_LOCK_MS = 30_000;
const LOCK_POLL_MS = 50;

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

const directoryIn = (environment: Environment): string =>
  variable(environment, 'GATEHOUSE_CONFIG_DIR') ??
  join(
    variable(environment, 'XDG_CONFIG_HOME') ?? variable(environment, 'APPDATA') ?? join(homedir(), '.config'),
    'gatehouse',
  );

/** The login for one gateway URL, in a file that only its user can read. */
export class SavedLogin {
  readonly path: string;

  constructor(
    private readonly url: string,
    environment: Environment,
  ) {
    this.path = join(directoryIn(environment), `login-${hash('sha256', url).slice(0, 16)}.json`);
  }

  /** A file that is damaged, or is another gateway's, counts as none. */
  async read(): Promise<Login | undefined> {
    const text = await readFile(this.path, 'utf8').catch((error: unknown) =>
      codeOf(error) === 'ENOENT' ? '' : this.#fail(error),
    );
    const login = jsonIn(text.trim());
    return Login.is(login) && login.url === this.url ? login : undefined;
  }

  /**
   * Replaces the login with what `next` makes of it, or removes it. Commands take turns at this, since an issuer
   * that sees one refresh token twice takes it for stolen and ends the session.
   */
  async update<Next extends Login | undefined>(next: (login: Login | undefined) => Promise<Next>): Promise<Next> {
    const lock = `${this.path}.lock`;
    await this.#acquire(lock).catch((error: unknown) => this.#fail(error));
    try {
      const login = await next(await this.read());
      await this.#write(login).catch((error: unknown) => this.#fail(error));
      return login;
    } finally {
      await rm(lock, { force: true });
    }
  }

  async #write(login: Login | undefined): Promise<void> {
    const draft = `${this.path}.new`;
    await rm(draft, { force: true });
    if (!login) return rm(this.path, { force: true });
    await writeFile(draft, JSON.stringify(login), { mode: 0o600, flag: 'wx' });
    await rename(draft, this.path);
  }

  async #acquire(lock: string): Promise<void> {
    await mkdir(dirname(lock), { recursive: true, mode: 0o700 });
    for (;;) {
      try {
        await writeFile(lock, '', { flag: 'wx' });
        return;
      } catch (error) {
        if (codeOf(error) !== 'EEXIST') throw error;
      }
      const held = await stat(lock).catch(() => undefined);
      if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_LOCK_MS) await rm(lock, { force: true });
      else await sleep(LOCK_POLL_MS);
    }
  }

  #fail(error: unknown): never {
    throw new CommandError(
      `The saved login at ${this.path} cannot be used (${codeOf(error) ?? 'unknown error'}). ` +
        'Set GATEHOUSE_CONFIG_DIR to a directory of your own.',
    );
  }
}
