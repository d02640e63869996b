import { getAgentHistory } from '../remote-agent/get-agent-history.js';
import { listHistory } from './list-history.js';

export const auditUseCases = { getAgentHistory, listHistory };
