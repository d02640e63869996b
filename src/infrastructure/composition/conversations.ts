import { echo } from '../../adapters/runtimes/echo.js';
import { inProcess, type AgentFunction } from '../../adapters/runtimes/in-process.js';
import { openAi } from '../../adapters/runtimes/openai.js';
import type { Line } from '../../adapters/runtimes/post.js';
import { service } from '../../adapters/runtimes/service.js';
import { dialFailureOf as failureOf } from '../../adapters/upstream/dial-failure.js';
import { Conversations } from '../../application/conversation/conversations.js';
import { DiskRoom } from '../../application/conversation/disk-room.js';
import { Eraser } from '../../application/conversation/eraser.js';
import { Receipts } from '../../application/conversation/receipts.js';
import { openEndpoint } from '../../application/conversation/run-runtime.js';
import type { Runtimes } from '../../application/ports/agent-runtime.js';
import { Memo } from '../../application/projections/memo.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export interface ConversationAdapters {
  /** Agents in this process, by the names that deployments know them by. */
  readonly agentFunctions: Readonly<Record<string, AgentFunction>>;
}

export const CONVERSATION_SERVICES = [
  'runtimes',
  'modelEndpoints',
  'conversations',
  'receipts',
  'eraser',
  'turnTimeoutMs',
  'diskRoom',
] as const;

const RUNTIME_PARTS = ['settings', 'limits', 'dispatchers', 'operatorDispatcher', 'agentFunctions'] as const;

function runtimesOf({ settings, limits, ...parts }: Pick<Parts, (typeof RUNTIME_PARTS)[number]>): Runtimes {
  const guarded: Line = {
    limits,
    failureOf,
    dispatcher: (tenant) => parts.dispatchers.for(tenant, limits.timeouts.connectMs),
  };
  const own: Line = { limits, failureOf, dispatcher: () => parts.operatorDispatcher };
  return {
    echo,
    openai: (endpoint) => openAi(guarded, endpoint),
    service: new Map([...settings.runtimeServices].map(([name, url]) => [name, service(own, url)])),
    function: new Map(Object.entries(parts.agentFunctions).map(([name, agent]) => [name, inProcess(agent)])),
  };
}

export function bindConversations(wiring: Wiring<Parts>): void {
  wiring
    .bind('agentFunctions', [], () => ({}))
    .bind('runtimes', RUNTIME_PARTS, runtimesOf)
    .bind(
      'modelEndpoints',
      ['sealed'],
      ({ sealed }) =>
        new Memo(
          (runtime) => runtime,
          (runtime) => openEndpoint(sealed, runtime),
        ),
    )
    .bind('conversations', ['eventStore', 'keys', 'now', 'node', 'sealed'], (parts) =>
      wiring.closing(new Conversations(parts)),
    )
    .bind('receipts', ['sealedStore', 'keys'], ({ sealedStore, keys }) => new Receipts(sealedStore, keys))
    .bind(
      'eraser',
      ['settings', 'conversations', 'conversationIndex', 'follower', 'sealed', 'journals', 'directory', 'now', 'log'],
      ({ settings, ...parts }) => wiring.closing(new Eraser(parts, settings.conversationRetention)),
    )
    .bind('turnTimeoutMs', ['settings'], ({ settings }) => settings.turnTimeout)
    .bind(
      'diskRoom',
      ['settings', 'backend'],
      ({ settings, backend }) => new DiskRoom(() => backend.freeBytes?.() ?? Infinity, settings.minFreeBytes),
    );
}
