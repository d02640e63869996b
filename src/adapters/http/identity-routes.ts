import type { FastifyPluginAsync } from 'fastify';
import type { Services } from '../../application/services.js';

export const identityRoutes: FastifyPluginAsync<{ services: Services }> = () => Promise.resolve();
