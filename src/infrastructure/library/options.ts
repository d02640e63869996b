import type { Environment } from '../../application/environment.js';
import type { Secret } from '../../domain/secret.js';
import type { GatewaySettings } from '../settings/plain-settings.js';
import type { Adapters } from './adapters.js';

export interface GatewayOptions {
  readonly settings?: GatewaySettings;
  readonly adapters?: Adapters;
  /** With `process.env`, it reads the same variables as `gatehouse serve`. A setting wins over its variable. */
  readonly environment?: Environment;
  /** Told the first administrator's token, unless the settings supplied it. By default that is printed, once. */
  readonly onAdminToken?: (token: Secret) => void;
}

export interface Gateway {
  /** Where it listens. */
  readonly url: string;
  readonly publicUrl: string;
  /** Resolves, to the cause, if it has had to close by itself. */
  readonly mustStop: Promise<string>;
  /** Lets open calls finish within the grace period, and closes its own stores. */
  readonly close: () => Promise<void>;
}
