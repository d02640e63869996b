export type Environment = Readonly<Record<string, string | undefined>>;

/** A setting that is given and blank, as templates leave them, counts as not given. */
export function unlessBlank(text: string | undefined): string | undefined {
  const value = text?.trim();
  return value === '' ? undefined : value;
}

export const variable = (environment: Environment, name: string): string | undefined => unlessBlank(environment[name]);
