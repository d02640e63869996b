import type { TestStep } from '../../../application/api/diagnosis-routes.js';
import { send } from '../api/client.js';
import { useOutcome } from '../api/hooks.js';
import { Button } from '../ui/button.js';
import { Dialog } from '../ui/dialog.js';
import { Icon } from '../ui/icon.js';
import { Notice } from '../ui/notice.js';
import { Loaded } from '../ui/states.js';
import { useAgentParams, type Agent } from './agent.js';

const STEPS: Record<TestStep['step'], string> = {
  relay: 'Relay',
  'allow-list': "Relay's allow-list",
  dns: 'Name lookup',
  guard: 'Network guard',
  tcp: 'Connection',
  tls: 'Certificate',
  credential: 'Credentials',
  card: 'Card',
  'version 1.0': 'A2A 1.0',
  'version 0.3': 'A2A 0.3',
};
const MARKS = {
  passed: ['good', 'check'],
  warning: ['warning', 'alert'],
  failed: ['bad', 'close'],
  skipped: ['neutral', 'minus'],
} as const;

function Step({ step, origin, outcome, detail, fix, isElsewhere }: TestStep & { isElsewhere: boolean }) {
  const [tone, icon] = MARKS[outcome];
  return (
    <li>
      <span className={`mark ${tone}`} role="img" aria-label={outcome}>
        <Icon name={icon} />
      </span>
      <div>
        <strong>{STEPS[step]}</strong> {isElsewhere && <code className="muted">{origin}</code>}
        <p className="muted">{detail}</p>
        {fix && <p>{fix}</p>}
      </div>
    </li>
  );
}

export function TestDialog({ agent }: { agent: Agent }) {
  const params = useAgentParams(agent);
  const test = useOutcome((signal) => send('testAgent', { params }, signal));
  const again = test.data && (
    <Button icon="refresh" isBusy={test.isFetching} onClick={() => void test.refetch()}>
      Test again
    </Button>
  );
  return (
    <Dialog title={`Connection to ${agent.name}`} isWide actions={again}>
      <Loaded query={test} label="Walking the path of a call">
        {({ passed, isActive, steps }) => (
          <>
            <Notice tone={passed ? 'good' : 'bad'}>
              {passed ? 'The gateway reaches the agent, with your credentials.' : 'A call of yours would fail.'}
              {!isActive && ' The agent is switched off, so calls are refused.'}
            </Notice>
            <ol className="steps" aria-label="Steps">
              {steps.map((step, index) => (
                <Step key={index} {...step} isElsewhere={step.origin !== steps[index - 1]?.origin} />
              ))}
            </ol>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
