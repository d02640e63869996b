import { GuardrailsPanel } from '../guardrails/guardrails-panel.js';
import { TrialPanel } from '../guardrails/trial-panel.js';
import { useAccess } from '../shell/access.js';
import { useAgentEdit, type Agent } from './agent.js';

export function GuardrailsTab({ agent }: { agent: Agent }) {
  const { may } = useAccess();
  const edit = useAgentEdit(agent);
  return (
    <>
      <GuardrailsPanel
        guardrails={agent.guardrails}
        save={may('editAgent') ? (guardrails, confirmOrigin) => edit({ guardrails, confirmOrigin }) : undefined}
      />
      {may('tryGuardrails') && agent.guardrails.length > 0 && <TrialPanel slug={agent.slug} />}
    </>
  );
}
