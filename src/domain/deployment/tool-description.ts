import { CardFields as Fields } from '../a2a/card-fields.js';

/** What model providers take for a function's description. */
const MAX_LENGTH = 1024;

/** Tells a model what a remote agent is for. The card is the served one, which names no upstream address. */
export function describeTool(card: unknown): string {
  const named = (fields: Fields) => [fields.text('name'), fields.text('description')].filter(Boolean).join(': ');
  const fields = new Fields(card);
  const lines = [named(fields), ...fields.objects('skills').map((skill) => `- ${named(skill)}`)];
  return lines
    .join('\n')
    .slice(0, MAX_LENGTH)
    .replace(/\p{Cs}/gu, '');
}
