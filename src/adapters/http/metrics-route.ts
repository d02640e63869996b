import type { FastifyInstance } from 'fastify';
import type { Services } from '../../application/services.js';

export function metricsRoute(app: FastifyInstance, services: Services): void {}
