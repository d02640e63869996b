import { refreshAgent } from '../remote-agent/refresh-agent.js';
import { testAgent } from './test-agent.js';

export const diagnosisUseCases = { refreshAgent, testAgent };
