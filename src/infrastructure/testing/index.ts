export {
  assetStoreContract,
  guardedAssetStoreContract,
  type AssetBed,
  type AssetValue,
  type GuardedAssetBed,
} from './contracts/asset-store.js';
export { connectionStoreContract, type ConnectionBed, type StoredConnection } from './contracts/connection-store.js';
export { conversationIndexContract } from './contracts/conversation-index.js';
export { coordinatorContract } from './contracts/coordinator.js';
export { eventStoreContract } from './contracts/event-store.js';
export { followerStoreContract } from './contracts/follower-store.js';
export { sealedStoreContract } from './contracts/sealed-store.js';
export type { Open, Test } from './contracts/suite.js';
export { taskOwnersContract } from './contracts/task-owners.js';
export { traceStoreContract } from './contracts/trace-store.js';
export { GatewayClient, type Reply } from './gateway-client.js';
export { startScriptedAgent, type ScriptedAgent } from './scripted-agent.js';
export { startTestGateway, type TestGateway } from './test-gateway.js';
