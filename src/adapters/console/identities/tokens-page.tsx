import { useState } from 'react';
import { useParams } from 'wouter';
import { send, type ItemOf } from '../api/client.js';
import { useAll, usePaged } from '../api/hooks.js';
import { useAccess } from '../shell/access.js';
import { useFilters } from '../shell/location.js';
import { Badge } from '../ui/badge.js';
import { Adder } from '../ui/dialog.js';
import { Notice } from '../ui/notice.js';
import { Page } from '../ui/page.js';
import { Remover } from '../ui/remover.js';
import { Empty, Loaded } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { Time, TimeOr } from '../ui/time.js';
import { TokenDialog, type Kind } from './token-dialog.js';

// A user's tokens and an application's client secrets are looked after in the same way.
const KINDS = {
  user: {
    noun: 'token',
    list: 'listTokens',
    revoke: 'revokeToken',
    holders: 'listUsers',
    back: { to: '/users', label: 'Users' },
    description:
      'A personal access token opens the API, the command line, this console and the agents, with all the roles of its user.',
  },
  application: {
    noun: 'client secret',
    list: 'listClientSecrets',
    revoke: 'revokeClientSecret',
    holders: 'listApplications',
    back: { to: '/applications', label: 'Applications' },
    description: 'To rotate a secret, add a new one, deploy it, and then revoke the old.',
  },
} as const;

interface Props {
  readonly kind: Kind;
  readonly identityId: string;
  readonly title: string;
  readonly mayIssue: boolean;
  readonly back?: { readonly to: string; readonly label: string };
}

function Tokens({ kind, identityId, title, mayIssue, back }: Props) {
  const { noun, list, revoke, description } = KINDS[kind];
  const { me } = useAccess();
  const [now] = useState(() => new Date().toISOString());
  const tokens = usePaged(list, { params: { identityId } });
  const expiry = ({ expiresAt }: ItemOf<'listTokens'>) =>
    expiresAt !== null && expiresAt <= now ? (
      <Badge tone="warning">Expired</Badge>
    ) : (
      <TimeOr at={expiresAt} none="Never" />
    );
  const add = <Adder dialog={<TokenDialog kind={kind} identityId={identityId} />}>New {noun}</Adder>;
  return (
    <Page title={title} description={description} back={back} actions={mayIssue && add}>
      <PagedTable
        label={title}
        paged={tokens}
        keyOf={({ id }) => id}
        columns={[
          {
            header: 'Name',
            cell: ({ id, name }) => <Named name={name} detail={id === me.tokenId && 'You are signed in with it'} />,
          },
          { header: 'Created', cell: ({ createdAt }) => <Time at={createdAt} /> },
          { header: 'Expires', cell: expiry },
        ]}
        actions={({ id: tokenId, name }) => (
          <Remover
            name={name}
            verb="Revoke"
            done="Revoked"
            submit={() => send(revoke, { params: { identityId, tokenId } })}
          >
            <p>It is refused from the next request on, and its open calls end.</p>
            {tokenId === me.tokenId && (
              <Notice tone="warning">You are signed in with it. Have another token at hand.</Notice>
            )}
          </Remover>
        )}
        empty={<Empty icon="key" title={`No ${noun}s`} />}
      />
    </Page>
  );
}

/** The name in the link only narrows the search. What is shown is the name of whoever has the id. */
function TokensOfAnother({ kind }: { kind: Kind }) {
  const { identityId } = useParams<{ identityId: string }>();
  const [{ name: search }] = useFilters();
  const { me, holdsInTenant } = useAccess();
  const { noun, holders, back } = KINDS[kind];
  const query = useAll(holders, { query: { search } });
  const holder = query.data?.find(({ id }) => id === identityId);
  if (!holder)
    return (
      <Page title={back.label} back={back}>
        <Loaded query={query}>{() => <Empty icon="search" title={`There is no such ${kind}`} />}</Loaded>
      </Page>
    );
  const mayIssue = holder.id === me.id || (holder.issuer === undefined && holdsInTenant('Secrets.Send'));
  return (
    <Tokens
      kind={kind}
      identityId={holder.id}
      title={`The ${noun}s of ${holder.name}`}
      mayIssue={mayIssue}
      back={back}
    />
  );
}

export const OwnTokensPage = () => <Tokens kind="user" identityId={useAccess().me.id} title="Your tokens" mayIssue />;
export const UserTokensPage = () => <TokensOfAnother kind="user" />;
export const ClientSecretsPage = () => <TokensOfAnother kind="application" />;
