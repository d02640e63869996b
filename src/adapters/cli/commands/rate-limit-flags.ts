import type { Command } from 'commander';
import type { RateLimit, RateLimits } from '../../../domain/remote-agent/rate-limits.js';
import { CommandError } from '../command-error.js';
import { wholeNumber } from '../command-group.js';

export interface RateLimitFlags {
  readonly agentRate?: string;
  readonly agentOpenCalls?: string;
  readonly callerRate?: string;
  readonly callerOpenCalls?: string;
}

const SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };

export const withRateLimitFlags = (command: Command): Command =>
  command
    .option('--agent-rate <rate>', 'Most requests of all callers together, such as 600/m or 50/10s; or "none"')
    .option('--agent-open-calls <number>', 'Most open calls of all callers together, or "none"')
    .option('--caller-rate <rate>', 'Most requests of each caller, or "none"')
    .option('--caller-open-calls <number>', 'Most open calls of each caller, or "none"');

function readRate(flag: string, text: string): RateLimit {
  if (text === 'none') return { requests: undefined, periodSeconds: undefined };
  const [, requests, count = '1', unit = ''] = /^([1-9]\d*)\/([1-9]\d*)?([smhd])$/.exec(text) ?? [];
  if (!requests)
    throw new CommandError(`${flag} must be requests and a period in s, m, h or d, such as 600/m or 50/10s.`);
  return { requests: Number(requests), periodSeconds: Number(count) * (SECONDS[unit] ?? 0) };
}

const limitOf = (flag: string, current?: RateLimit, rate?: string, openCalls?: string): RateLimit => ({
  ...current,
  ...(rate !== undefined && readRate(`${flag}-rate`, rate)),
  ...(openCalls !== undefined && {
    openCalls: openCalls === 'none' ? undefined : wholeNumber(`${flag}-open-calls`, openCalls),
  }),
});

export function rateLimitsOf(flags: RateLimitFlags, current: RateLimits): RateLimits | undefined {
  const { agentRate, agentOpenCalls, callerRate, callerOpenCalls } = flags;
  if ((agentRate ?? agentOpenCalls ?? callerRate ?? callerOpenCalls) === undefined) return undefined;
  return {
    perAgent: limitOf('--agent', current.perAgent, agentRate, agentOpenCalls),
    perCaller: limitOf('--caller', current.perCaller, callerRate, callerOpenCalls),
  };
}

const phrases = (who: string, { requests, periodSeconds, openCalls }: RateLimit = {}): string[] => [
  ...(requests ? [`${requests}/${periodSeconds ?? ''}s ${who}`] : []),
  ...(openCalls ? [`${openCalls} open ${who}`] : []),
];

export const rateLimitsCell = ({ perAgent, perCaller }: RateLimits): string[] => [
  ...phrases('in all', perAgent),
  ...phrases('per caller', perCaller),
];
