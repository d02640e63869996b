import * as t from 'io-ts';
import { listOf, nullable, oneOf, scalar, struct } from '../../domain/codec.js';
import { Agent, confirmOrigin } from './agent-routes.js';
import type { Route } from './route.js';

const value = scalar<unknown>('any JSON value, or null where there is none', {}, (input) => input);

const CardChange = struct({
  of: oneOf(['version', 'endpoint', 'skill', 'field']),
  name: t.string,
  change: oneOf(['added', 'removed', 'changed']),
  before: value,
  after: value,
});
export type CardChange = t.TypeOf<typeof CardChange>;

const Drift = struct({
  changes: listOf(CardChange),
  omittedChanges: t.number,
  originsToConfirm: listOf(t.string),
  refusal: nullable(struct({ code: t.string, message: t.string })),
  detachedConnections: t.number,
});
export type Drift = t.TypeOf<typeof Drift>;

const TestStep = struct({
  step: oneOf([
    'relay',
    'allow-list',
    'dns',
    'guard',
    'tcp',
    'tls',
    'credential',
    'card',
    'version 1.0',
    'version 0.3',
  ]),
  origin: nullable(t.string),
  outcome: oneOf(['passed', 'warning', 'failed', 'skipped']),
  detail: t.string,
  fix: nullable(t.string),
});
export type TestStep = t.TypeOf<typeof TestStep>;

export const diagnosisRoutes = {
  refreshAgent: {
    method: 'POST',
    path: '/folders/{folderKey}/agents/{slug}/refresh',
    summary: "Fetch a remote agent's card again; or with dryRun, only say what that would change",
    needs: ['MCPServers.Edit'],
    body: struct({}, { confirmOrigin, dryRun: t.boolean }),
    conditional: true,
    reply: struct(Agent.required, { ...Agent.optional, drift: Drift }),
  },
  testAgent: {
    method: 'POST',
    path: '/folders/{folderKey}/agents/{slug}/test',
    summary: 'Walk the path of a call to a remote agent, and say which step fails and how to fix it',
    // The reply names upstream addresses, and the test sends the agent's credentials.
    needs: ['MCPServers.Edit'],
    reply: struct({ passed: t.boolean, isActive: t.boolean, steps: listOf(TestStep) }),
  },
} as const satisfies Record<string, Route>;
