/** Why a relay carried nothing to the agent. `detail` may name the agent's origin, so it is never for callers. */
export type RelayDialFailure =
  | { readonly type: 'RelayOffline'; readonly detail: string }
  | { readonly type: 'RelayFull'; readonly detail: string }
  | { readonly type: 'RelayRefusedOrigin'; readonly detail: string };

export type RelayFailure =
  | RelayDialFailure
  | { readonly type: 'RelayNotAllowed' }
  | { readonly type: 'RelayAlreadyLinked' }
  | { readonly type: 'RelayHasTooManyClients'; readonly limit: number };
