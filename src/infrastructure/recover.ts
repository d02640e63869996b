import { isLeft } from 'fp-ts/lib/Either.js';
import { recoverAdministrator } from '../application/installation/recover-administrator.js';
import { Name } from '../domain/names.js';
import { compose } from './composition/compose.js';
import { holdsInstallation } from './data-directory.js';
import { readSettings } from './settings/settings.js';
import { orRefuseToStart, StartupError } from './startup-error.js';

export interface RecoverFlags {
  readonly dataDir?: string;
  readonly org: string;
  readonly tenant: string;
  readonly user: string;
}

/** Prints a new administrator's token. It works on the store itself, so the server must be stopped. */
export async function recover({ dataDir, org: organization, tenant, user }: RecoverFlags): Promise<void> {
  const settings = readSettings({ dataDir }, process.env);
  const name = Name.decode(user);
  if (isLeft(name)) throw new StartupError(`--user must be ${Name.name}`);
  if (!holdsInstallation(settings.dataDir)) throw new StartupError(`There is no Gatehouse data in ${settings.dataDir}`);

  const wiring = compose(settings, {}, () => '');
  try {
    const services = await wiring.get(['journals', 'directory']);
    await orRefuseToStart(services.directory.load());
    const token = await orRefuseToStart(recoverAdministrator(services, { organization, tenant, user: name.right }));
    console.log(token.reveal());
  } finally {
    await wiring.close();
  }
}
