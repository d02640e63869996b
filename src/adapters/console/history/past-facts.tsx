import type { ReplyOf } from '../api/client.js';
import { Badges, Status } from '../ui/badge.js';
import { Facts } from '../ui/panel.js';

export type State = ReplyOf<'getAgent' | 'getDeployment'>;

const lines = (texts: readonly string[] = []) =>
  texts.length > 0 &&
  texts.map((text, index) => (
    <div key={index}>
      <code>{text}</code>
    </div>
  ));

const agentFacts = (agent: ReplyOf<'getAgent'>) => ({
  State: <Status tone={agent.isActive ? 'good' : 'neutral'}>{agent.isActive ? 'Active' : 'Inactive'}</Status>,
  Card: agent.agentCardUrl ? <code>{agent.agentCardUrl}</code> : 'Pasted',
  Endpoints: lines(agent.endpoints?.map(({ version, url }) => `${version} ${url}`)),
  Relay: agent.relayId && <code>{agent.relayId}</code>,
  Headers: lines(agent.headers?.map(({ name, value }) => `${name}: ${value}`)),
  Connection: agent.connectionId && <code>{agent.connectionId}</code>,
  Guardrails: <Badges of={agent.guardrails.map(({ name, action }) => `${name} (${action})`)} />,
  Tasks: agent.tasks === 'private' ? 'Private to each caller' : 'Shared between callers',
});

const deploymentFacts = ({ version, runtime, tools }: ReplyOf<'getDeployment'>) => ({
  Version: version,
  Runtime: [runtime.kind, runtime.name, runtime.model].filter(Boolean).join(' · '),
  'Model endpoint': runtime.baseUrl && <code>{runtime.baseUrl}</code>,
  Instructions: Boolean(runtime.instructions) && <span className="prose">{runtime.instructions}</span>,
  Tools: <Badges of={tools} />,
});

export const PastFacts = ({ state }: { state: State }) => (
  <Facts
    of={{
      Name: <span className="prose">{state.name}</span>,
      Description: state.description !== '' && <span className="prose">{state.description}</span>,
      ...('slug' in state ? agentFacts(state) : deploymentFacts(state)),
    }}
  />
);
