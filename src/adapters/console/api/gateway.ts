import { Problem } from '../../../application/api/error-bodies.js';

/** The gateway as this browser reaches it, ending in a slash. The console's files lie one folder below. */
export const GATEWAY = new URL(/* @vite-ignore */ '..', import.meta.url);

/** A request that the gateway refused, with its reason. */
class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

export const problemIn = (error: unknown): Problem | undefined =>
  error instanceof Refusal ? error.problem : undefined;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Requests go nowhere but to the gateway, so a token cannot. `path` begins with a slash. */
export async function reach(path: string, init: RequestInit = {}): Promise<Response> {
  try {
    return await fetch(GATEWAY.href + path.slice(1), { ...init, redirect: 'error' });
  } catch (cause) {
    init.signal?.throwIfAborted();
    throw new Error('The gateway could not be reached. Check your connection, and try again.', { cause });
  }
}

export const jsonOf = (response: Response): Promise<unknown> => response.json().catch(() => undefined);

export const failureOf = (response: Response, body: unknown): Error =>
  Problem.is(body)
    ? new Refusal(body)
    : new Error(`The answer (status ${response.status}) is not the gateway's. It may be restarting behind a proxy.`);
