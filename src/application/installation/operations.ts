import { getStatus } from './get-status.js';
import * as tenants from './tenants.js';

export const installationUseCases = { ...tenants, getStatus };
