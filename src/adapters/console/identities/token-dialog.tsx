import { TOKEN_PATH } from '../../../application/api/sign-in.js';
import { send } from '../api/client.js';
import { GATEWAY } from '../api/gateway.js';
import { useAccess } from '../shell/access.js';
import { Select } from '../ui/choices.js';
import { Code, Copyable } from '../ui/code.js';
import { curl } from '../ui/command.js';
import { TextField } from '../ui/fields.js';
import { FormDialog, useForm, type Bound } from '../ui/form.js';
import { Facts } from '../ui/panel.js';
import { ShownOnce } from '../ui/shown-once.js';

export type Kind = 'user' | 'application';

const DAY_MS = 86_400_000;

/** Blank asks for no expiry, which the gateway shortens where it must. */
export const expiryIn = (days: string) =>
  days === '' ? undefined : new Date(Date.now() + Number(days) * DAY_MS).toISOString();

export const Lifetime = (days: Bound<string>) => (
  <Select
    label="Lasts"
    options={[
      ...['1', '7', '28', '90', '365'].map((value) => ({ value, label: value === '1' ? '1 day' : `${value} days` })),
      { value: '', label: 'As long as it may' },
    ]}
    {...days}
  />
);

export const NewClientSecret = ({ clientId, clientSecret }: { clientId: string; clientSecret: string }) => (
  <ShownOnce title="New client secret" what="the secret" secret={clientSecret}>
    <Facts of={{ 'Client id': <Copyable text={clientId} what="the client id" /> }} />
    <p>The application exchanges them for a short-lived token:</p>
    <Code
      what="the command"
      text={curl(
        GATEWAY.href + TOKEN_PATH.slice(1),
        '-d grant_type=client_credentials',
        `-d client_id=${clientId}`,
        '-d client_secret="$SECRET"',
      )}
    />
  </ShownOnce>
);

export function TokenDialog({ kind, identityId }: { kind: Kind; identityId: string }) {
  const { me } = useAccess();
  // The tokens of an issuer's users last 30 days at most.
  const { values, bind } = useForm({ name: '', days: me.issuer && me.id === identityId ? '28' : '90' });
  async function issue() {
    const request = { params: { identityId }, body: { name: values.name, expiresAt: expiryIn(values.days) } };
    if (kind === 'application') return <NewClientSecret {...await send('issueClientSecret', request)} />;
    return <ShownOnce title="New token" what="the token" secret={(await send('issueToken', request)).token} />;
  }
  return (
    <FormDialog
      title={kind === 'user' ? 'New token' : 'New client secret'}
      verb="Create"
      submit={issue}
      next={(shown) => shown}
    >
      <TextField
        label="Name"
        required
        hint="Where it will be used, so that you know which to revoke."
        {...bind('name')}
      />
      <Lifetime {...bind('days')} />
    </FormDialog>
  );
}
