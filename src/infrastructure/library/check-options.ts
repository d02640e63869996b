import type { RunOptions } from '../gateway.js';
import { typedSettings } from '../settings/plain-settings.js';
import { readSettings } from '../settings/settings.js';
import { StartupError } from '../startup-error.js';
import { checkAdapters } from './check-adapters.js';
import type { GatewayOptions } from './options.js';

/** An embedder's options, checked as the flags are. */
export function checkOptions({ settings, adapters, environment, onAdminToken, ...rest }: GatewayOptions): RunOptions {
  const [stray] = Object.keys(rest);
  if (stray !== undefined) {
    throw new StartupError(
      `There is no option named ${stray}. There are settings, adapters, environment and onAdminToken`,
    );
  }
  return {
    settings: readSettings({}, environment, typedSettings(settings)),
    adapters: checkAdapters(adapters),
    onAdminToken,
  };
}
