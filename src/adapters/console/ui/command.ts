/** One word for a POSIX shell, whatever is in it. */
export const quoted = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

export const curl = (url: string, ...options: string[]): string => [`curl ${quoted(url)}`, ...options].join(' \\\n  ');
