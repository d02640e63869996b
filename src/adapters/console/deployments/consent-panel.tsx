import { send, type ReplyOf } from '../api/client.js';
import { useAction, useApi } from '../api/hooks.js';
import { useFolder } from '../shell/access.js';
import { Badges } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { Opener } from '../ui/dialog.js';
import { FormDialog } from '../ui/form.js';
import { ErrorNotice } from '../ui/notice.js';
import { Facts, Panel } from '../ui/panel.js';
import { Loaded } from '../ui/states.js';

interface Params {
  readonly folderKey: string;
  readonly deploymentId: string;
}

/** The consent is to the release that is shown, and is refused if another has come since. */
const AllowDialog = ({ params, consent }: { params: Params; consent: ReplyOf<'getConsent'> }) => (
  <FormDialog
    title="Let its tools use your connections?"
    verb="Allow"
    done="Allowed"
    submit={() => send('giveConsent', { params, ifMatch: consent.revision })}
  >
    <p>They then act in your name wherever you have attached a connection of your own.</p>
    <Facts
      of={{
        Tools: <Badges of={[...consent.allowedTools, ...consent.otherTools]} />,
        'Results go to': consent.endpoint,
      }}
    />
  </FormDialog>
);

export function ConsentPanel({ deploymentId }: { deploymentId: string }) {
  const params = { folderKey: useFolder().key, deploymentId };
  const query = useApi('getConsent', { params });
  const withdrawal = useAction(() => send('withdrawConsent', { params }));
  const actions = query.data && (
    <>
      {query.data.otherTools.length > 0 && (
        <Opener dialog={<AllowDialog params={params} consent={query.data} />}>Allow…</Opener>
      )}
      {query.data.givenAt !== null && (
        <Button isBusy={withdrawal.isPending} onClick={() => withdrawal.mutate()}>
          Withdraw
        </Button>
      )}
    </>
  );
  return (
    <Panel
      title="Your connections"
      description="The runtime sees what a tool returns, so a tool uses your own connection only once you allow it."
      actions={actions}
    >
      <ErrorNotice error={withdrawal.error} />
      <Loaded query={query}>
        {({ allowedTools, otherTools, endpoint }) => (
          <Facts
            of={{
              Allowed: <Badges of={allowedTools} />,
              'Not allowed': <Badges of={otherTools} />,
              'Results go to': endpoint,
            }}
          />
        )}
      </Loaded>
    </Panel>
  );
}
