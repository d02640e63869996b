import { useMutation, useQuery } from '@tanstack/react-query';
import * as t from 'io-ts';
import type { SignInOption } from '../../../application/api/sign-in.js';
import { Slug } from '../../../domain/names.js';
import { signIn } from '../api/client.js';
import { signInNotice } from '../api/session.js';
import { Stored, useStored } from '../api/stored.js';
import { Button } from '../ui/button.js';
import { TextField } from '../ui/fields.js';
import { submitting, useForm } from '../ui/form.js';
import logo from '../ui/logo.svg';
import { ErrorNotice, Notice } from '../ui/notice.js';
import { useTitle } from '../ui/page.js';
import { beginSignIn, issuersOf } from './issuer-sign-in.js';

const DEFAULT_TENANT = 'default/default';
const lastTenant = new Stored('localStorage', 'tenant', t.string);

const isTenant = (text: string) => text.split('/').length === 2 && text.split('/').every(Slug.is);

export function SignInPage() {
  useTitle('Sign in');
  const notice = useStored(signInNotice);
  const form = useForm({ tenant: lastTenant.get() ?? DEFAULT_TENANT, token: '' });
  const tenant = form.values.tenant.trim().toLowerCase();
  const { data: issuers = [] } = useQuery({
    queryKey: ['issuers', tenant],
    queryFn: () => issuersOf(tenant),
    enabled: isTenant(tenant),
  });

  const attempt = useMutation({
    mutationFn(option: SignInOption | undefined) {
      signInNotice.set(undefined);
      if (!isTenant(tenant)) throw new Error(`Give the tenant as organization/tenant, such as ${DEFAULT_TENANT}.`);
      lastTenant.set(tenant);
      if (option) return beginSignIn(tenant, option);
      const token = form.values.token.trim().replace(/^Bearer\s+/i, '');
      if (!/^[ -~]+$/.test(token)) throw new Error('That is not a token: it has characters that no token has.');
      return signIn({ tenant, token });
    },
  });

  return (
    <main className="alone">
      <form className="sign-in stack" onSubmit={submitting(() => attempt.mutate(undefined))}>
        <img src={logo} alt="" width={40} height={40} />
        <h1>Sign in to Gatehouse</h1>
        {notice && <Notice tone="warning">{notice}</Notice>}
        <ErrorNotice error={attempt.error} />
        <TextField label="Tenant" required {...form.bind('tenant')} />
        {issuers.map((option) => (
          <Button
            key={option.issuer}
            variant="primary"
            isBusy={attempt.isPending}
            onClick={() => attempt.mutate(option)}
          >
            Sign in with {new URL(option.issuer).host}
          </Button>
        ))}
        {issuers.length > 0 && <p className="divider">or</p>}
        <TextField
          label="Token"
          type="password"
          required
          autoFocus
          hint="A personal access token. The first administrator's was printed when the gateway first started."
          {...form.bind('token')}
        />
        <Button type="submit" variant={issuers.length > 0 ? 'plain' : 'primary'} isBusy={attempt.isPending}>
          Sign in with a token
        </Button>
      </form>
    </main>
  );
}
