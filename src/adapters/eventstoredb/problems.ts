import { convertToCommandError, ErrorType, isCommandError } from '@eventstore/db-client';
import { messageOf } from '../../application/effects.js';

/** A failure in the adapter's own words. */
export class EsdbError extends Error {}

/** The client converts only some of gRPC's errors to its own. */
export function typeOf(error: unknown): ErrorType | undefined {
  const converted = error instanceof Error ? convertToCommandError(error) : undefined;
  return converted && isCommandError(converted) ? converted.type : undefined;
}

/** After these the client connects anew, to the leader if it was told of one, so a second try may well succeed. */
export const reconnectsAfter = (error: unknown): boolean =>
  [ErrorType.UNAVAILABLE, ErrorType.CANCELLED, ErrorType.NOT_LEADER].some((type) => type === typeOf(error));

export const TOO_LATE = 'did not answer in time';

const PROBLEMS: Partial<Record<ErrorType, string>> = {
  [ErrorType.UNAVAILABLE]: 'cannot be reached',
  [ErrorType.CANCELLED]: 'broke off the request',
  [ErrorType.TIMEOUT]: TOO_LATE,
  [ErrorType.DEADLINE_EXCEEDED]: TOO_LATE,
  [ErrorType.NOT_LEADER]: 'has no settled leader',
  [ErrorType.ACCESS_DENIED]: 'denied access. Check the user and password in its URL, and that the user may read $all',
  [ErrorType.STREAM_DELETED]: "has had one of Gatehouse's streams deleted. Restore it from a backup",
  [ErrorType.MAXIMUM_APPEND_SIZE_EXCEEDED]: 'refused an append for its size. Set its MaxAppendSize to 1 MiB or more',
};

function problemOf(error: unknown): string {
  const [type, said] = [typeOf(error), messageOf(error)];
  if (said.startsWith('Failed to discover')) return 'cannot be reached: no node of the cluster named a leader';
  if (type === ErrorType.UNAVAILABLE && /certificate/i.test(said)) {
    return "has a certificate that is not trusted for its name. Give its authority as the URL's tlsCAFile";
  }
  return (type && PROBLEMS[type]) ?? `failed with an error of type ${type ?? 'unknown'}. See its log`;
}

/** Neither the server's text nor the client's error is passed on, so nothing that they hold can reach a log. */
export const explained = (error: unknown): EsdbError =>
  error instanceof EsdbError ? error : new EsdbError(`EventStoreDB ${problemOf(error)}`);
