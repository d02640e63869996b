import { useAccess } from '../shell/access.js';
import { Opener } from '../ui/dialog.js';
import { FormDialog } from '../ui/form.js';
import { Notice } from '../ui/notice.js';
import { useAgentEdit, type Agent } from './agent.js';

/** The first request approves nothing. Its refusal names the addresses, and the person then confirms just those. */
function ApproveDialog({ agent }: { agent: Agent }) {
  const edit = useAgentEdit(agent);
  return (
    <FormDialog
      title="Approve sending secrets"
      verb="Show the addresses"
      done="Secrets approved"
      submit={(confirmed) => edit({ approveSecrets: confirmed ?? '' })}
    >
      <p>Whoever runs {agent.name} can read what is sent to it. Approve only if you trust each of its addresses.</p>
    </FormDialog>
  );
}

export function AgentWarnings({ agent }: { agent: Agent }) {
  const { may } = useAccess();
  const approve = may('editAgent') && <Opener dialog={<ApproveDialog agent={agent} />}>Approve…</Opener>;
  return agent.warnings.map((warning) => (
    <Notice key={warning} tone="warning" action={warning.includes('approveSecrets') && approve}>
      {warning}
    </Notice>
  ));
}
