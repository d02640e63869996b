import type { Limits } from '../domain/limits.js';
import type { NetworkGuard } from '../domain/network/guard.js';
import type { AccessServices } from './access/services.js';
import type { AuditServices } from './audit/services.js';
import type { OpenCalls } from './call/open-calls.js';
import type { ConversationServices } from './conversation/services.js';
import type { CredentialServices } from './credentials/services.js';
import type { GuardrailServices } from './guardrail/services.js';
import type { HistoryServices } from './history/services.js';
import type { NodeServices } from './node/node.js';
import type { CardSource } from './ports/card-source.js';
import type { Log } from './ports/log.js';
import type { PathProbe } from './ports/path-probe.js';
import type { TaskOwners } from './ports/task-owners.js';
import type { Upstream } from './ports/upstream.js';
import type { AgentIndex } from './projections/agent-index.js';
import type { PreparedAgents } from './projections/prepared-agents.js';
import type { RelayServices } from './relay/services.js';
import type { TraceServices } from './traces/services.js';

/** Everything that a use case can ask for. Each one picks the few that it needs. */
export interface Services
  extends
    HistoryServices,
    NodeServices,
    AccessServices,
    CredentialServices,
    GuardrailServices,
    ConversationServices,
    RelayServices,
    TraceServices,
    AuditServices {
  readonly limits: Limits;
  /** Without a trailing slash. A function, since a port chosen by the system is known only once the server listens. */
  readonly publicUrl: () => string;
  /** Milliseconds since 1970. */
  readonly now: () => number;
  readonly log: Log;
  readonly guardOf: (tenantPath: string) => NetworkGuard;

  readonly agentIndex: AgentIndex;
  readonly prepared: PreparedAgents;

  readonly cardSource: CardSource;
  readonly pathProbe: PathProbe;
  readonly upstream: Upstream;
  readonly taskOwners: TaskOwners;
  readonly openCalls: OpenCalls;
}
