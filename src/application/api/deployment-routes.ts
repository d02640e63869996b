import type { Route } from './route.js';

export const deploymentRoutes = {} as const satisfies Record<string, Route>;
