export const HOP_HEADER = 'x-gatehouse-hop';
const MAX_HOPS = 8;
const INSTALLATION_ID = /^[\w-]{1,64}$/;

/**
 * Adds this installation to the list of those that a request has passed through. Returns undefined if the request may
 * be in a loop: the list holds our id, is too long, or is not a list of ids.
 */
export function nextHops(marker: string | undefined, installationId: string): string | undefined {
  if (marker === undefined) return installationId;
  const hops = marker.split(',').map((hop) => hop.trim().toLowerCase());
  const sound = hops.length < MAX_HOPS && hops.every((hop) => INSTALLATION_ID.test(hop) && hop !== installationId);
  return sound ? [...hops, installationId].join(',') : undefined;
}
