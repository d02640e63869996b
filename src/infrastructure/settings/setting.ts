import type { SettingType } from './types.js';

export interface Setting<A> extends SettingType<A> {
  readonly description: string;
  /** As a user would write it. */
  readonly fallback: string | undefined;
}

export const setting = <A>(kind: SettingType<A>, fallback: string, description: string): Setting<A> => ({
  ...kind,
  fallback,
  description,
});

export const optional = <A>(kind: SettingType<A>, description: string): Setting<A | undefined> => ({
  ...kind,
  fallback: undefined,
  description,
});
