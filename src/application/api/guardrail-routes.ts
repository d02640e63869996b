import type { Route } from './route.js';

export const guardrailRoutes = {} as const satisfies Record<string, Route>;
