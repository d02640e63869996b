import { runGateway } from '../gateway.js';
import { checkOptions } from './check-options.js';
import type { Gateway, GatewayOptions } from './options.js';

/** Opens the stores, replays the configuration and starts listening. */
export const createGateway = async (options: GatewayOptions = {}): Promise<Gateway> =>
  runGateway(checkOptions(options));
