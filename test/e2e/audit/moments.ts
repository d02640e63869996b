import { setTimeout as sleep } from 'node:timers/promises';

/** A time after all that has been done, and before all that follows. */
export async function aMomentBetween() {
  await sleep(2);
  const moment = new Date().toISOString();
  await sleep(2);
  return moment;
}
