import { send } from '../api/client.js';
import { useAccess, useFolder } from '../shell/access.js';
import { folderPath, navigate } from '../shell/location.js';
import { Badges } from '../ui/badge.js';
import { Opener } from '../ui/dialog.js';
import { Facts, Panel } from '../ui/panel.js';
import { Remover } from '../ui/remover.js';
import { DeploymentDialog, type Deployment } from './deployment-dialog.js';
import { RUNTIMES } from './runtime-fields.js';

export function ReleasePanel({ deployment }: { deployment: Deployment }) {
  const { may } = useAccess();
  const params = { folderKey: useFolder().key, deploymentId: deployment.id };
  const { kind, baseUrl, model, name, apiKey, instructions } = deployment.runtime;
  const actions = (
    <>
      {may('editDeployment') && (
        <Opener icon="edit" dialog={<DeploymentDialog deployment={deployment} />}>
          New release
        </Opener>
      )}
      {may('removeDeployment') && (
        <Remover
          name={deployment.name}
          verb="Remove"
          done="Agent removed"
          isLabelled
          submit={() => send('removeDeployment', { params, ifMatch: deployment.revision })}
          onDone={() => navigate(folderPath(params.folderKey, 'deployments'), { replace: true })}
        >
          Its URL stops working, and everyone's conversations with it are erased for good.
        </Remover>
      )}
    </>
  );
  return (
    <Panel title="Release" actions={actions}>
      <Facts
        of={{
          Runtime: name ? `${RUNTIMES[kind]}: ${name}` : RUNTIMES[kind],
          'Base URL': baseUrl && <code>{baseUrl}</code>,
          Model: model,
          'API key': apiKey,
          Instructions: instructions ? <span className="prose">{instructions}</span> : null,
          Tools: <Badges of={deployment.tools} />,
          Limits: `${deployment.historyWindow} earlier messages, and ${deployment.maxToolCalls} tool calls in a turn`,
        }}
      />
    </Panel>
  );
}
