import type { ReplyOf } from '../../../application/api/routes.js';
import type { Invocation } from '../command-group.js';

type Agent = ReplyOf<'getAgent'>;

export function warn({ terminal }: Invocation, { warnings }: Agent): void {
  for (const warning of warnings) terminal.remark(`Warning: ${warning}`);
}

export function report(invocation: Invocation, agent: Agent, outcome: string): void {
  invocation.print.line(agent, outcome);
  warn(invocation, agent);
}

export const changed = (before: Agent, after: Agent, verb: string): string =>
  after.revision === before.revision
    ? `Nothing changed in ${after.slug}.`
    : `${verb} ${after.slug}, now at revision ${after.revision}.`;
