import { withVerifier } from '../../adapters/identity/with-verifier.js';
import { unavailable } from '../../application/ports/external-stores.js';
import type { Adapters, Around, DiallingPorts } from '../library/adapters.js';
import type { Settings } from '../settings/settings.js';
import { StartupError } from '../startup-error.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';
import { valuesFirst } from './values-first.js';

const THREW = "its adapter failed, and the server's log has the cause";

/** For a method that must never reject. An embedder's may, and that must not end the process. */
const orElse =
  <Given extends unknown[], Result>(
    wiring: Wiring<Parts>,
    name: keyof Adapters,
    method: (...given: Given) => Promise<Result>,
    instead: NoInfer<Result>,
  ) =>
  async (...given: Given): Promise<Result> => {
    try {
      return await method(...given);
    } catch (error) {
      (await wiring.get(['log'])).log.error({ err: error }, `The adapter ${name} failed`);
      return instead;
    }
  };

function replaceDialling(wiring: Wiring<Parts>, { cardSource, upstream, tokenEndpoint, tunnels }: Adapters): void {
  function replace<Name extends keyof DiallingPorts>(
    name: Name,
    given: Around<Parts[Name]> | undefined,
    guard: (port: Parts[Name]) => Parts[Name],
  ): void {
    if (given) wiring.wrap(name, (builtIn) => guard(typeof given === 'function' ? given(builtIn) : given));
  }
  replace('upstream', upstream, (port) => port);
  replace('cardSource', cardSource, (port) => ({
    fetch: orElse(wiring, 'cardSource', port.fetch.bind(port), {
      outcome: 'failed',
      failure: { type: 'CardFetchFailed', problem: THREW },
    }),
  }));
  replace('tokenEndpoint', tokenEndpoint, (port) => ({
    request: orElse(wiring, 'tokenEndpoint', port.request.bind(port), {
      outcome: 'failed',
      problem: THREW,
      detail: THREW,
    }),
  }));
  replace('tunnels', tunnels, (port) => ({
    open: orElse(wiring, 'tunnels', port.open.bind(port), { cause: 'RelayOffline' }),
  }));
}

function addExternalStores(wiring: Wiring<Parts>, { assetStore: assets, connectionStore: connections }: Adapters) {
  if (assets) {
    const read = orElse(wiring, 'assetStore', assets.read.bind(assets), unavailable(THREW));
    const own = { name: assets.name, serves: assets.serves.bind(assets), read };
    wiring.wrap('externalStores', (stores) => ({ ...stores, assets: [own, ...stores.assets] }));
  }
  if (connections) {
    const token = orElse(wiring, 'connectionStore', connections.token.bind(connections), unavailable(THREW));
    const own = { name: connections.name, serves: connections.serves.bind(connections), token };
    wiring.wrap('externalStores', (stores) => ({ ...stores, connections: own }));
  }
}

function addVerifier(wiring: Wiring<Parts>, { tokenVerifier: verifier }: Adapters): void {
  if (!verifier) return;
  const { issuer, tenants } = verifier;
  wiring
    .wrap('authenticator', async (builtIn) => withVerifier(builtIn, verifier, await wiring.get(['now', 'log'])))
    .wrap('issuers', (issuers) => {
      if (issuers.some((each) => each.issuer === issuer)) {
        throw new StartupError('The adapter tokenVerifier has the name of an OpenID Connect issuer in the settings');
      }
      return [...issuers, { issuer, tenants, clientId: undefined, scope: '', resource: undefined }];
    });
}

/** Puts an embedder's adapters in place. It comes before the built-in ones are bound. */
export function bindReplacements(wiring: Wiring<Parts>, settings: Settings, adapters: Adapters): void {
  const { assetStore, connectionStore, tokenVerifier, cardSource, upstream, tokenEndpoint, tunnels, ...parts } =
    adapters;
  if (parts.eventStore && settings.eventStore) {
    throw new StartupError('Give the adapter eventStore or --event-store, not both');
  }
  if (connectionStore && settings.uipathConnectionFolders) {
    throw new StartupError('Give the adapter connectionStore or --uipath-connection-folders, not both');
  }

  for (const name of Object.keys(parts) as (keyof typeof parts)[]) {
    const part = parts[name];
    if (part) wiring.bind(name, [], () => part);
  }
  if (parts.eventStore ?? parts.sealedStore) {
    wiring.wrap('eventStore', async (events) => valuesFirst(events, (await wiring.get(['sealedStore'])).sealedStore));
  }
  if (parts.followerStore) {
    // The log's tables are what marks a database as an installation's, even if nothing is left to keep in them.
    wiring.wrap('followerStore', async (store) => (await (await wiring.get(['backend'])).backend.log(), store));
  }
  replaceDialling(wiring, { cardSource, upstream, tokenEndpoint, tunnels });
  addExternalStores(wiring, { assetStore, connectionStore });
  addVerifier(wiring, { tokenVerifier });
}
