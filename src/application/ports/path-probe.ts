import type { Target } from './upstream.js';

/** What one step of a connection test found. It holds nothing that the other end wrote, and no DNS answer. */
export interface Finding {
  readonly outcome: 'passed' | 'warning' | 'failed' | 'skipped';
  readonly detail: string;
  readonly fix?: string;
}

export const DIAL_STEPS = {
  direct: ['dns', 'guard', 'tcp', 'tls'],
  relayed: ['relay', 'allow-list', 'dns', 'tcp', 'tls'],
} as const;
export type DialStep = (typeof DIAL_STEPS)[keyof typeof DIAL_STEPS][number];
export type DialFindings = Partial<Record<DialStep, Finding>>;

export interface PathProbe {
  /**
   * Connects to the origin as a call would, sends it nothing, and hangs up. It stops at the first step that fails, so
   * later steps are absent. It never rejects.
   */
  probe(target: Omit<Target, 'path'>): Promise<DialFindings>;
}
