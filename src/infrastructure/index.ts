export type { AgentFunction } from '../adapters/runtimes/in-process.js';
export type { ToolOffer, ToolResult, TurnRequest } from '../application/ports/agent-runtime.js';
export { textOf, type Message, type Part } from '../domain/a2a/model.js';
export { createGateway, type Gateway, type GatewayOptions } from './gateway.js';
export { readSettings } from './settings/settings.js';
