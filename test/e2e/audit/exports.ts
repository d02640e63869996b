export const askForExport = ({ url }, { token }, query = '', tenant = 'default/default') =>
  fetch(`${url}/${tenant}/api/v1/audit/export?${query}`, { headers: { authorization: `Bearer ${token}` } });

/** An export in JSON Lines, read to its end. */
export async function exported(...request: Parameters<typeof askForExport>) {
  const response = await askForExport(...request);
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  const events = text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { text, seal: events.pop(), events };
}
