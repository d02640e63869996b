import type { CardChange, Drift } from '../../../application/api/diagnosis-routes.js';
import { send } from '../api/client.js';
import { useOutcome } from '../api/hooks.js';
import { Badge } from '../ui/badge.js';
import { Dialog } from '../ui/dialog.js';
import { Difference } from '../ui/difference.js';
import { FormDialog } from '../ui/form.js';
import { Notice } from '../ui/notice.js';
import { Loaded } from '../ui/states.js';
import { useAgentParams, type Agent } from './agent.js';

const KINDS = { version: 'A2A version', endpoint: 'Endpoint for', skill: 'Skill', field: 'Field' };
const TONES = { added: 'good', removed: 'bad', changed: 'info' } as const;

const Change = ({ of, name, change, before, after }: CardChange) => (
  <div className="field">
    <div className="row">
      <span>
        {KINDS[of]} <code>{name}</code>
      </span>
      <Badge tone={TONES[change]}>{change}</Badge>
    </div>
    <Difference before={before ?? undefined} after={after ?? undefined} />
  </div>
);

const Changes = ({ changes, omittedChanges, refusal, detachedConnections }: Drift) => (
  <>
    {changes.length === 0 && <Notice tone="good">The agent publishes the very card that is stored.</Notice>}
    {refusal && <Notice tone="bad">{refusal.message}</Notice>}
    {detachedConnections > 0 && (
      <Notice tone="warning">
        The agent has moved, so callers must attach their own connections again ({detachedConnections} of them).
      </Notice>
    )}
    {changes.map((change, index) => (
      <Change key={index} {...change} />
    ))}
    {omittedChanges > 0 && <p className="muted">And {omittedChanges} more.</p>}
  </>
);

/** A dry run first, so that nothing changes before the person has seen how. */
export function RefreshDialog({ agent }: { agent: Agent }) {
  const params = useAgentParams(agent);
  const trial = useOutcome((signal) => send('refreshAgent', { params, body: { dryRun: true } }, signal));
  const { drift, revision: ifMatch } = trial.data ?? {};
  const title = `Refresh the card of ${agent.name}`;
  const content = (
    <Loaded query={trial} label="Fetching the card">
      {() => drift && <Changes {...drift} />}
    </Loaded>
  );
  if (!drift || drift.refusal || drift.changes.length === 0)
    return (
      <Dialog title={title} isWide>
        {content}
      </Dialog>
    );
  return (
    <FormDialog
      title={title}
      isWide
      verb="Apply changes"
      done="Card refreshed"
      submit={(confirmOrigin) => send('refreshAgent', { params, body: { confirmOrigin }, ifMatch })}
    >
      {content}
    </FormDialog>
  );
}
