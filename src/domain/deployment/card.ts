import { servedCard } from '../a2a/served-card.js';
import { VERSIONS } from '../a2a/version.js';
import type { Release } from './deployment.js';

const MODES = ['text/plain', 'application/json', '*/*'];

/** The strict card of each version, and for a client that names neither, one that both can read. */
export function cardsOf({ name, version, ...release }: Release, url: string) {
  const description = release.description || name;
  const published = {
    name,
    description,
    version,
    capabilities: { streaming: true },
    defaultInputModes: MODES,
    defaultOutputModes: MODES,
    skills: [{ id: 'conversation', name, description, tags: ['conversation'] }],
  };
  const interfaces = VERSIONS.map((each) => ({ version: each, tenant: undefined }));
  const presentation = { url, interfaces, hidden: [], name, description, pushNotifications: false };
  const [older, newer] = [servedCard(published, presentation, '0.3'), servedCard(published, presentation, '1.0')];
  const supportedInterfaces = 'supportedInterfaces' in newer && newer.supportedInterfaces;
  return { '0.3': older, '1.0': newer, either: { ...older, supportedInterfaces } };
}
