import { refreshAgent } from '../remote-agent/refresh-agent.js';

export const diagnosisUseCases = { refreshAgent };
