import './start.css';
import type { ReactNode } from 'react';
import { callCommand } from '../agents/address-panel.js';
import { send } from '../api/client.js';
import { useAction, useApi } from '../api/hooks.js';
import { TokenDialog } from '../identities/token-dialog.js';
import { useAccess, useFolder } from '../shell/access.js';
import { folderPath, withQuery } from '../shell/location.js';
import { Button, LinkButton } from '../ui/button.js';
import { Code } from '../ui/code.js';
import { Opener } from '../ui/dialog.js';
import { Icon } from '../ui/icon.js';
import { ErrorNotice } from '../ui/notice.js';
import { Page } from '../ui/page.js';
import { ErrorState } from '../ui/states.js';
import { useFirstAgent } from './first-agent.js';

const ECHO = { name: 'Echo', description: 'Repeats each message', runtime: { kind: 'echo' } } as const;

const Step = (props: { number: number; title: string; isDone?: boolean; children: ReactNode }) => (
  <li className="panel">
    <span
      className={`mark ${props.isDone ? 'good' : 'neutral'}`}
      role="img"
      aria-label={props.isDone ? 'Done' : 'To do'}
    >
      {props.isDone ? <Icon name="check" /> : props.number}
    </span>
    <div className="stack">
      <h2>{props.title}</h2>
      {props.children}
    </div>
  </li>
);

function AddAgent() {
  const { may } = useAccess();
  const { key: folderKey } = useFolder();
  const echo = useAction(() => send('createDeployment', { params: { folderKey }, body: ECHO }));
  return (
    <>
      <p className="muted">
        Register an A2A agent that runs elsewhere. With none at hand, deploy one that repeats what it is told.
      </p>
      <div className="row">
        {may('registerAgent') && (
          <LinkButton variant="primary" icon="plus" to={folderPath(folderKey, 'agents', '_new')}>
            Register an agent
          </LinkButton>
        )}
        {may('createDeployment') && (
          <Button icon="deployment" isBusy={echo.isPending} onClick={() => echo.mutate()}>
            Deploy an echo agent
          </Button>
        )}
      </div>
      <ErrorNotice error={echo.error} />
    </>
  );
}

/** It keeps looking, since the call may come from a terminal. */
function useHasBeenCalled(isWaiting: boolean): boolean {
  const { key: folderKey } = useFolder();
  const options = { enabled: useAccess().holds('Traces.View') && isWaiting, refetchInterval: 2000 };
  const traces = [
    useApi('listTraces', { query: { folderKey, kind: 'call', outcome: 'OK', limit: 1 } }, options),
    useApi('listTraces', { query: { folderKey, kind: 'inbound', outcome: 'OK', limit: 1 } }, options),
  ];
  return traces.some(({ data }) => data?.items[0]);
}

export function StartPage() {
  const { me, holds } = useAccess();
  const { key: folderKey, name } = useFolder();
  const { found: agent, failed } = useFirstAgent();
  const hasBeenCalled = useHasBeenCalled(agent !== undefined);
  return (
    <Page title="Get started" description={`From an empty folder to a first call through the gateway, in ${name}.`}>
      {failed && <ErrorState query={failed} />}
      <ol className="steps start">
        <Step number={1} title="Add an agent" isDone={agent !== undefined}>
          {agent ? <p className="muted">{agent.name} has a URL at this gateway.</p> : <AddAgent />}
        </Step>
        <Step number={2} title="Call it" isDone={hasBeenCalled}>
          <p className="muted">Here in the browser, or from anywhere with a token of yours in GATEHOUSE_TOKEN.</p>
          {agent && (
            <>
              <div className="row">
                <LinkButton
                  variant={hasBeenCalled ? 'plain' : 'primary'}
                  icon="chat"
                  to={withQuery(folderPath(folderKey, 'playground'), agent.choice)}
                >
                  Open the playground
                </LinkButton>
                {me.kind === 'user' && (
                  <Opener icon="key" dialog={<TokenDialog kind="user" identityId={me.id} />}>
                    New token
                  </Opener>
                )}
              </div>
              <Code text={callCommand(agent)} what="the command" />
            </>
          )}
        </Step>
        {holds('Traces.View') && (
          <Step number={3} title="See what happened">
            <p className="muted">
              Each call leaves a trace: who called, how long it took, and why it failed if it did.
            </p>
            {hasBeenCalled && (
              <div>
                <LinkButton variant="primary" icon="chart" to={folderPath(folderKey, 'traces')}>
                  Open the traces
                </LinkButton>
              </div>
            )}
          </Step>
        )}
      </ol>
    </Page>
  );
}
