import { onTestFinished } from 'vitest';
import { compose } from '../../src/infrastructure/composition/compose.js';
import { readSettings } from '../../src/infrastructure/settings/settings.js';

/** The external stores that a gateway with these flags, written without their dashes, would have. */
export async function externalStoresOf(flags, env = {}, adapters = {}) {
  const named = Object.entries(flags).map(([flag, value]) => [flag.replace(/-(.)/g, (_, c) => c.toUpperCase()), value]);
  const wiring = compose(readSettings(Object.fromEntries(named), env), { access: 'create', adapters });
  onTestFinished(() => wiring.close());
  return (await wiring.get(['externalStores'])).externalStores;
}

export const folderList = (folders) =>
  Object.entries(folders)
    .map((pair) => pair.join('='))
    .join();

/** A result with its secret in the clear, for comparing. */
export const revealed = (result) =>
  Object.fromEntries(Object.entries(result).map(([name, value]) => [name, value?.reveal?.() ?? value]));
