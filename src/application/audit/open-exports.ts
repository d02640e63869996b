import type { Failure } from '../../domain/failure.js';

const MAX_FOR_ONE = 4;
const MAX_IN_ALL = 32;

/** Each export holds a slice of events for as long as its reader takes, so only so many run at once. */
export class OpenExports {
  readonly #owners: string[] = [];

  async run(identityId: string, work: () => Promise<Failure | undefined>): Promise<Failure | undefined> {
    const owners = this.#owners;
    if (owners.filter((each) => each === identityId).length >= MAX_FOR_ONE)
      return { type: 'CallerOverQuota', resource: 'exports' };
    if (owners.length >= MAX_IN_ALL) return { type: 'GatewayFull', resource: 'exports' };
    owners.push(identityId);
    try {
      return await work();
    } finally {
      owners.splice(owners.indexOf(identityId), 1);
    }
  }
}
