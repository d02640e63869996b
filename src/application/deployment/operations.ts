import * as consents from './consents.js';
import * as deployments from './deployments.js';

export const deploymentUseCases = { ...deployments, ...consents };
