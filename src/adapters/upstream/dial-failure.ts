import { errors } from 'undici';
import type { DialFailure } from '../../domain/failure.js';
import { GuardRefusal } from './guarded-dispatchers.js';
import { NoTunnelError } from './relayed-dispatchers.js';

/** When several addresses were tried, the error itself has no message. */
const causeOf = (error: unknown): string =>
  error instanceof AggregateError
    ? error.errors.map(causeOf).join('; ')
    : (error as Error).message.trim().slice(0, 300);

export function dialFailureOf(error: unknown, origin: string): DialFailure {
  if (error instanceof NoTunnelError) return error.failure;
  if (error instanceof GuardRefusal) return { type: 'AgentGuarded', detail: error.message };
  if (error instanceof errors.ConnectTimeoutError) return { type: 'AgentTimedOut', phase: 'connect' };
  if (error instanceof errors.HeadersTimeoutError) return { type: 'AgentTimedOut', phase: 'first byte' };
  if (error instanceof errors.BodyTimeoutError) return { type: 'AgentTimedOut', phase: 'idle' };
  return { type: 'AgentUnreachable', detail: `${origin}: ${causeOf(error)}` };
}
