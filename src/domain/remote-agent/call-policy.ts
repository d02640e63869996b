import type { NamedId, Standing } from '../a2a/ownership.js';
import type { RpcRequest } from '../a2a/request-inspector.js';
import type { Failure } from '../failure.js';
import type { Configuration } from './remote-agent.js';

type Policy = Pick<Configuration, 'tasks' | 'pushNotifications' | 'extraMethods' | 'guardrails'>;

/** What an agent's settings refuse, whoever asks. */
export function refuseRequest(agent: Policy, request: RpcRequest): Failure | undefined {
  const { method, methodName, configuresPush } = request;
  if (configuresPush && !agent.pushNotifications) return { type: 'PushNotificationNotSupported' };
  // Nobody knows where such a method names a task, so it could open anyone's, nor how it encodes its text.
  const isStranger = !method.inProtocol && !agent.extraMethods.includes(methodName);
  return isStranger && (agent.tasks === 'private' || agent.guardrails.length > 0)
    ? { type: 'MethodNotFound' }
    : undefined;
}

/** A context belongs to the first who chooses its id. A task can only be given by the agent. */
export const idsNamedBy = ({ taskIds, contextIds, method }: RpcRequest): NamedId[] => [
  ...taskIds.map((id): NamedId => ({ kind: 'task', id, claim: false })),
  ...contextIds.map((id): NamedId => ({ kind: 'context', id, claim: method.kind !== 'list' })),
];

/** How a request that names these ids reaches beyond what is the caller's own, if it does. */
export function trespassOf(ids: readonly NamedId[], standings: readonly Standing[]): Failure | undefined {
  if (ids.some(({ kind }, index) => kind === 'task' && standings[index] !== 'mine')) return { type: 'TaskNotFound' };
  return standings.includes('theirs') ? { type: 'ContextTaken' } : undefined;
}
