import type { ReactNode } from 'react';
import { CALLBACK_PATH } from '../../../application/api/connection-routes.js';
import { send } from '../api/client.js';
import { GATEWAY } from '../api/gateway.js';
import { useAccess, useFolder } from '../shell/access.js';
import { Checkbox, optionsOf, Select } from '../ui/choices.js';
import { Copyable } from '../ui/code.js';
import { SecretField, TextField } from '../ui/fields.js';
import { FormDialog, useForm, type Form } from '../ui/form.js';
import { Facts } from '../ui/panel.js';
import type { Connection } from './authorize.js';

export const KINDS: Record<Connection['kind'], string> = {
  'authorization-code': 'OAuth sign-in',
  'client-credentials': 'OAuth client credentials',
  'integration-service': 'UiPath Integration Service',
};
const AUTHENTICATION = optionsOf({ basic: 'In a Basic header', post: 'In the form' });

function termsDraft(connection: Partial<Connection> = {}) {
  const { tokenUrl = '', authorizationUrl = '', clientId = '', externalId = '' } = connection;
  const { kind = 'authorization-code', clientAuthentication = 'basic', clientSecret, scope, audience } = connection;
  const optional = { clientSecret: clientSecret ?? '', scope: scope ?? '', audience: audience ?? '' };
  return { kind, tokenUrl, authorizationUrl, clientId, externalId, clientAuthentication, ...optional };
}
type Draft = ReturnType<typeof termsDraft>;

function termsBody({ kind, externalId, authorizationUrl, clientAuthentication, ...client }: Draft) {
  if (kind === 'integration-service') return { externalId: externalId.trim() };
  return {
    ...(kind === 'authorization-code' && { authorizationUrl: authorizationUrl.trim() }),
    tokenUrl: client.tokenUrl.trim(),
    clientId: client.clientId.trim(),
    clientSecret: client.clientSecret.trim() || null,
    scope: client.scope.trim() || null,
    audience: client.audience.trim() || null,
    clientAuthentication,
  };
}

function TermsFields({ form: { values, bind }, redirectUri }: { form: Form<Draft>; redirectUri: string }) {
  if (values.kind === 'integration-service')
    return <TextField label="Its id in Integration Service" required {...bind('externalId')} />;
  const isSignIn = values.kind === 'authorization-code';
  return (
    <>
      {isSignIn && <TextField label="Authorization URL" required inputMode="url" {...bind('authorizationUrl')} />}
      <TextField label="Token URL" required inputMode="url" {...bind('tokenUrl')} />
      <div className="grid">
        <TextField label="Client id" required {...bind('clientId')} />
        <SecretField
          label="Client secret"
          required={!isSignIn}
          placeholder={isSignIn ? 'Optional' : ''}
          {...bind('clientSecret')}
        />
        <Select label="Send them" options={AUTHENTICATION} {...bind('clientAuthentication')} />
      </div>
      <div className="grid">
        <TextField
          label="Scope"
          placeholder="Optional"
          hint={isSignIn && 'Many providers need offline_access.'}
          {...bind('scope')}
        />
        <TextField label="Audience" placeholder="Optional" {...bind('audience')} />
      </div>
      {isSignIn && (
        <Facts of={{ 'Redirect URI to register': <Copyable text={redirectUri} what="the redirect URI" /> }} />
      )}
    </>
  );
}

interface Props {
  readonly connection?: Connection;
  readonly isPersonal?: boolean;
  readonly next?: (connection: Connection) => ReactNode;
}

export function ConnectionDialog({ connection, isPersonal, next }: Props) {
  const { holds } = useAccess();
  const { key: folderKey } = useFolder();
  const mayShare = holds('Connections.Manage') && !isPersonal;
  const terms = useForm(termsDraft(connection));
  const { values, bind } = useForm({
    name: String(connection?.name ?? ''),
    isShared: false,
    isEnabled: connection?.isEnabled ?? true,
  });

  function submit(confirmOrigin: string | undefined) {
    const body = { name: values.name, isEnabled: values.isEnabled, ...termsBody(terms.values) };
    if (!connection)
      return send('createConnection', {
        params: { folderKey },
        body: { ...body, kind: terms.values.kind, personal: !values.isShared },
      });
    const params = { folderKey, connectionId: connection.id };
    return send('editConnection', { params, body: { ...body, confirmOrigin }, ifMatch: connection.revision });
  }
  const kinds = optionsOf(KINDS).filter(
    ({ value }) => connection ?? (value !== 'integration-service' || holds('Secrets.Send')),
  );
  return (
    <FormDialog
      title={connection ? `Edit ${connection.name}` : `New ${mayShare ? '' : 'personal '}connection`}
      isWide
      verb={connection ? 'Save' : 'Create'}
      done={connection ? 'Connection saved' : 'Connection created'}
      submit={submit}
      next={next}
    >
      <div className="grid">
        <TextField label="Name" required {...bind('name')} />
        <Select label="Kind" options={kinds} disabled={connection !== undefined} {...terms.bind('kind')} />
      </div>
      <TermsFields form={terms} redirectUri={connection?.redirectUri ?? GATEWAY.href + CALLBACK_PATH.slice(1)} />
      {connection && (
        <Checkbox label="Enabled" hint="Calls that use a disabled connection fail." {...bind('isEnabled')} />
      )}
      {!connection && mayShare && (
        <Checkbox
          label="Share it in this folder"
          hint="Then it can be an agent's default. Otherwise nobody but you can see or use it."
          {...bind('isShared')}
        />
      )}
    </FormDialog>
  );
}
