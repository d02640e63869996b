import { send, type ItemOf } from '../api/client.js';
import { usePaged } from '../api/hooks.js';
import { withQuery } from '../shell/location.js';
import { Status } from '../ui/badge.js';
import { LinkButton } from '../ui/button.js';
import { Copyable } from '../ui/code.js';
import { Adder, Opener } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { FormDialog, useForm } from '../ui/form.js';
import { Page } from '../ui/page.js';
import { SearchBox, useSearch } from '../ui/search.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { expiryIn, Lifetime, NewClientSecret, type Kind } from './token-dialog.js';

function NewUser() {
  const { values: body, bind } = useForm({ name: '' });
  return (
    <FormDialog title="New user" verb="Create" done="User created" submit={() => send('createUser', { body })}>
      <TextField label="Name" required hint="Next, add them to a folder and give them a token." {...bind('name')} />
    </FormDialog>
  );
}

function NewApplication() {
  const { values, bind } = useForm({ name: '', days: '365' });
  return (
    <FormDialog
      title="New application"
      verb="Create"
      submit={() => send('createApplication', { body: { name: values.name, expiresAt: expiryIn(values.days) } })}
      next={(created) => <NewClientSecret {...created} />}
    >
      <TextField
        label="Name"
        required
        hint="It gets a first client secret now. Then add it to a folder."
        {...bind('name')}
      />
      <Lifetime {...bind('days')} />
    </FormDialog>
  );
}

const KINDS = {
  user: {
    title: 'Users',
    description: 'People. Those who sign in with an identity provider appear here by themselves.',
    list: 'listUsers',
    turn: 'switchUser',
    path: '/users',
    tokens: 'Tokens',
    New: NewUser,
  },
  application: {
    title: 'Applications',
    description: 'Services that call agents with a client id and secret, and hold roles as users do.',
    list: 'listApplications',
    turn: 'switchApplication',
    path: '/applications',
    tokens: 'Secrets',
    New: NewApplication,
  },
} as const;

function Actions({ kind, identity: { id, name, isActive } }: { kind: Kind; identity: ItemOf<'listUsers'> }) {
  const { turn, path, tokens } = KINDS[kind];
  const verb = isActive ? 'Disable' : 'Enable';
  const dialog = (
    <FormDialog
      title={`${verb} ${name}?`}
      verb={verb}
      isDangerous={isActive}
      done={`${verb}d`}
      submit={() => send(turn, { params: { identityId: id }, body: { isActive: !isActive } })}
    >
      <p>
        {isActive ? 'All their tokens are refused, and their open calls end.' : 'Their tokens and roles hold again.'}
      </p>
    </FormDialog>
  );
  return (
    <>
      <LinkButton variant="quiet" icon="key" to={withQuery(`${path}/${id}`, { name })}>
        {tokens}
      </LinkButton>
      <Opener variant="quiet" dialog={dialog}>
        {verb}…
      </Opener>
    </>
  );
}

function IdentitiesPage({ kind }: { kind: Kind }) {
  const { title, description, list, New } = KINDS[kind];
  const search = useSearch();
  const identities = usePaged(list, { query: { search: search.value } });
  return (
    <Page title={title} description={description} actions={<Adder dialog={<New />}>New {kind}</Adder>}>
      <SearchBox label={`Search ${kind}s`} {...search} />
      <PagedTable<ItemOf<'listUsers'>>
        label={title}
        paged={identities}
        search={search.value}
        keyOf={({ id }) => id}
        columns={[
          {
            header: 'Name',
            cell: ({ name, issuer, subject = '' }) => (
              <Named name={name} detail={issuer && `${subject} at ${issuer}`} />
            ),
          },
          {
            header: 'State',
            cell: ({ isActive }) => (isActive ? <Status tone="good">Enabled</Status> : <Status>Disabled</Status>),
          },
          {
            header: kind === 'user' ? 'Id' : 'Client id',
            cell: ({ id, name }) => <Copyable text={id} what={`the id of ${name}`} />,
          },
        ]}
        actions={(identity) => <Actions kind={kind} identity={identity} />}
        empty={
          <Empty icon="application" title={`No ${kind}s yet`}>
            Give each service its own, so that its calls can be told apart and its secret revoked alone.
          </Empty>
        }
      />
    </Page>
  );
}

export const UsersPage = () => <IdentitiesPage kind="user" />;
export const ApplicationsPage = () => <IdentitiesPage kind="application" />;
