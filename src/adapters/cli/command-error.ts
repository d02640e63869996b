/** A failure that the user can act on. Its message names the cause and the cure, and never holds a secret. */
export class CommandError extends Error {}

/** The words that let someone find a failure in the traces or the server's log. */
export const reference = (code: string, traceId: string | undefined): string =>
  traceId === undefined ? `(${code})` : `(${code}, trace ${traceId})`;
