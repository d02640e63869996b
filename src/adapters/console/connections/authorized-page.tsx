import { useState } from 'react';
import { CONSOLE_RETURN_PATH } from '../../../application/api/connection-routes.js';
import { send } from '../api/client.js';
import { useOutcome } from '../api/hooks.js';
import { navigate, useFilters } from '../shell/location.js';
import { LinkButton } from '../ui/button.js';
import { ErrorNotice } from '../ui/notice.js';
import { Page } from '../ui/page.js';
import { Loading } from '../ui/states.js';
import { toast } from '../ui/toast.js';
import { pendingAuthorization } from './authorize.js';

/** Where the browser lands after a provider has asked for consent. */
export function AuthorizedPage() {
  const [{ proof }] = useFilters();
  const [pending] = useState(pendingAuthorization.get);
  const { error } = useOutcome(async () => {
    // This takes the proof out of the address bar and the history.
    navigate(CONSOLE_RETURN_PATH, { replace: true });
    pendingAuthorization.set(undefined);
    if (!pending) throw new Error('That authorization was not begun in this tab, so nothing has changed.');
    if (!proof) throw new Error('The provider did not grant access, so nothing has changed.');
    const { place, ...params } = pending;
    const connection = await send('finishAuthorization', { params, body: { proof } });
    toast(`${connection.name} is authorized`);
    navigate(place, { replace: true });
    return connection;
  });
  return (
    <Page title="Authorize a connection">
      {error ? (
        <ErrorNotice error={error} action={<LinkButton to={pending?.place ?? '/'}>Go back</LinkButton>} />
      ) : (
        <Loading label="Finishing" />
      )}
    </Page>
  );
}
