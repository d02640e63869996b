import type { Failure } from '../../domain/failure.js';
import { describeFailure, detailOf } from '../api/errors.js';
import type { TurnFault } from '../ports/agent-runtime.js';

/** A failure of the gateway's, as the cause of a turn's. */
export function faultOf(failure: Failure): TurnFault {
  const { message } = describeFailure(failure);
  return {
    problem: message.charAt(0).toLowerCase() + message.slice(1).replace(/\.$/, ''),
    detail: 'detail' in failure ? detailOf(failure) : undefined,
  };
}
