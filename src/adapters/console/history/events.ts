import type { HistoryEntry } from '../../../application/api/history-shapes.js';
import type { DeploymentEvent } from '../../../domain/deployment/deployment.js';
import type { AgentEvent } from '../../../domain/remote-agent/remote-agent.js';
import type { Tone } from '../ui/badge.js';

export type SubjectKind = 'agents' | 'deployments';

/** The events of the things that have a page for their past. */
const KINDS: Partial<Record<string, SubjectKind>> = {
  AgentRegistered: 'agents',
  AgentRenamed: 'agents',
  AgentRolledBack: 'agents',
  AgentSwitchedOn: 'agents',
  AgentSwitchedOff: 'agents',
  AgentRemoved: 'agents',
  CardRefreshed: 'agents',
  CardReplaced: 'agents',
  DefaultConnectionChanged: 'agents',
  DescriptionChanged: 'agents',
  EndpointOverridden: 'agents',
  ExtraMethodsChanged: 'agents',
  GuardrailsChanged: 'agents',
  HeadersChanged: 'agents',
  PushNotificationsChanged: 'agents',
  RateLimitsChanged: 'agents',
  RelayChanged: 'agents',
  TaskPrivacyChanged: 'agents',
  TimeoutsChanged: 'agents',
  AgentDeployed: 'deployments',
  DeploymentDescribed: 'deployments',
  DeploymentRenamed: 'deployments',
  DeploymentRemoved: 'deployments',
  RuntimeChanged: 'deployments',
  ToolsChanged: 'deployments',
  TurnLimitsChanged: 'deployments',
  VersionReleased: 'deployments',
} satisfies Record<AgentEvent['type'], 'agents'> & Record<DeploymentEvent['type'], 'deployments'>;

export const subjectKindOf = ({ type }: HistoryEntry): SubjectKind | undefined => KINDS[type];

export const isRemoval = ({ type }: HistoryEntry): boolean => /(Removed|Deleted|Revoked)$/.test(type);

export function toneOf(entry: HistoryEntry): Tone {
  if (isRemoval(entry)) return 'bad';
  if (/(Off|Disabled|RolledBack)$/.test(entry.type)) return 'warning';
  return /(Created|Registered|Deployed|Issued)$/.test(entry.type) ? 'good' : 'info';
}

/** `AgentRolledBack` reads "Agent rolled back", and back again. */
export const inWords = (type: string): string => type.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
export const typeIn = (words: string): string =>
  words.replace(/(?:^|\s+)(\S)/g, (_, letter: string) => letter.toUpperCase());
