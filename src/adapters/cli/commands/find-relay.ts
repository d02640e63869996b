import { RelayId } from '../../../domain/names.js';
import type { ApiClient } from '../api-client.js';
import { only, searchFor } from '../find.js';

export async function findRelay(api: ApiClient, relay: string): Promise<{ relayId: string }> {
  if (RelayId.is(relay)) return { relayId: relay };
  return { relayId: only('relay', await api.list('listRelays', searchFor(relay)), relay).id };
}
