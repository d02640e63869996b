export { memoryStore } from '../adapters/memory/memory-store.js';
export type { AgentFunction } from '../adapters/runtimes/in-process.js';
export type { Piece, ToolOffer, ToolResult, Tools, TurnRequest } from '../application/ports/agent-runtime.js';
export { cardHolding, type CardRequest, type CardResult, type CardSource } from '../application/ports/card-source.js';
export type * from '../application/ports/conversation-index.js';
export type * from '../application/ports/coordinator.js';
export type * from '../application/ports/event-store.js';
export {
  assetHolding,
  type AssetResult,
  type AssetStore,
  type ConnectionResult,
  type ConnectionStore,
} from '../application/ports/external-stores.js';
export type * from '../application/ports/follower-store.js';
export type { Log } from '../application/ports/log.js';
export type { NoTunnel, Tunnel, Tunnels } from '../application/ports/relay-links.js';
export type { SealedStore } from '../application/ports/sealed-store.js';
export type { TaskOwners } from '../application/ports/task-owners.js';
export type * from '../application/ports/token-endpoint.js';
export type * from '../application/ports/token-verifier.js';
export type { Statistics, StatisticsQuery, Trace, TraceQuery, TraceStore } from '../application/ports/trace-store.js';
export type * from '../application/ports/upstream.js';
export { textOf, type Message, type Part } from '../domain/a2a/model.js';
export { standingOf, type Holding, type IdSpace, type NamedId, type Standing } from '../domain/a2a/ownership.js';
export type { Page } from '../domain/catalog.js';
export type { Failure } from '../domain/failure.js';
export type { FolderKey, IdentityId, RelayId, TenantId } from '../domain/names.js';
export { Secret } from '../domain/secret.js';
export type { Adapters, Around } from './library/adapters.js';
export { createGateway } from './library/create-gateway.js';
export type { Gateway, GatewayOptions } from './library/options.js';
export { gatewayPlugin, type GatewayPluginOptions } from './library/plugin.js';
export type { Duration, GatewaySettings, Size } from './settings/plain-settings.js';
export { StartupError } from './startup-error.js';
