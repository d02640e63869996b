import type { RelayLinks } from '../ports/relay-links.js';
import type { RelayTokens } from './relay-tokens.js';

export interface RelayServices {
  readonly relayLinks: RelayLinks;
  readonly relayTokens: RelayTokens;
}
