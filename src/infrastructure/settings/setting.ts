import type { SettingType } from './types.js';

export interface Setting<A, Placeholder extends string> extends SettingType<A, Placeholder> {
  readonly description: string;
  /** As a user would write it. */
  readonly fallback: string | undefined;
}

export const setting = <A, Placeholder extends string>(
  kind: SettingType<A, Placeholder>,
  fallback: string,
  description: string,
): Setting<A, Placeholder> => ({ ...kind, fallback, description });

export const optional = <A, Placeholder extends string>(
  kind: SettingType<A, Placeholder>,
  description: string,
): Setting<A | undefined, Placeholder> => ({ ...kind, fallback: undefined, description });
