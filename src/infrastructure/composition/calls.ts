import { OpenCalls } from '../../application/call/open-calls.js';
import { AgentIndex } from '../../application/projections/agent-index.js';
import { PreparedAgents } from '../../application/projections/prepared-agents.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';
import { bindCredentials, CREDENTIAL_SERVICES } from './credentials.js';

export const CALL_SERVICES = ['agentIndex', 'prepared', 'taskOwners', 'openCalls', ...CREDENTIAL_SERVICES] as const;

export function bindCalls(wiring: Wiring<Parts>): void {
  bindCredentials(wiring);
  wiring
    .bind('agentIndex', ['journals'], ({ journals }) => new AgentIndex(journals))
    .bind(
      'prepared',
      ['sealed', 'limits', 'publicUrl'],
      (each) => new PreparedAgents(each.sealed, each.limits, each.publicUrl),
    )
    .bind('openCalls', ['journals', 'limits'], ({ journals, limits }) =>
      wiring.closing(new OpenCalls(journals, limits)),
    );
}
