import { isLeft } from 'fp-ts/lib/Either.js';
import { recoverAdministrator } from '../../application/installation/recover-administrator.js';
import { Name } from '../../domain/names.js';
import { orRefuseToStart, StartupError } from '../startup-error.js';
import { Job, type StoreFlags } from './job.js';

export interface RecoverFlags extends StoreFlags {
  readonly org: string;
  readonly tenant: string;
  readonly user: string;
}

/** Prints a new administrator's token. */
export async function recover({ org: organization, tenant, user, ...flags }: RecoverFlags): Promise<void> {
  const job = new Job(flags);
  const name = Name.decode(user);
  if (isLeft(name)) throw new StartupError(`--user must be ${Name.name}`);

  await job.withStores({ access: 'change' }, async (wiring) => {
    const services = await wiring.get(['journals', 'follower']);
    await orRefuseToStart(services.follower.open());
    const token = await orRefuseToStart(recoverAdministrator(services, { organization, tenant, user: name.right }));
    job.say(token.reveal());
  });
}
