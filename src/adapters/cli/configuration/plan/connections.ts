import { ConnectionChanges } from '../../../../application/api/connection-routes.js';
import { decode } from '../../../../application/api/decode.js';
import { checkFields } from '../../../../application/credentials/read-terms.js';
import { readUrl } from '../../../../domain/network/address.js';
import { MASK } from '../../../../domain/secret.js';
import type { ConnectionEntry } from '../format.js';
import { checked, Problem, within } from '../problem.js';
import type { ConnectionState } from '../snapshot.js';
import { differences, type Shown } from './differences.js';
import type { FolderScope } from './foundations.js';
import { indexBy, keyByName, Targets, type Plan } from './plan.js';
import { originOf, Secrets, shownUrl } from './secrets.js';

const TERMS = ['authorizationUrl', 'clientId', 'clientAuthentication', 'scope', 'audience', 'externalId'] as const;

const shownTerms = (connection: Shown & { readonly tokenUrl?: string }): Shown => ({
  tokenUrl: connection.tokenUrl && shownUrl(connection.tokenUrl),
  ...Object.fromEntries(TERMS.map((field) => [field, connection[field]])),
});

async function termsOf(entry: ConnectionEntry, at: string, what: string, secrets: Secrets, current?: ConnectionState) {
  const { name, kind, isEnabled, tokenUrl, clientSecret, ...plain } = entry;
  const secret = await secrets.optional('clientSecret', clientSecret, Boolean(current?.clientSecret), what);
  const { authorizationUrl } = plain;
  const given = {
    ...(kind !== 'integration-service' && {
      clientAuthentication: 'basic',
      scope: null,
      audience: null,
      clientSecret: null,
    }),
    ...plain,
    ...(secret !== null && { clientSecret: secret }),
    ...(tokenUrl !== undefined && { tokenUrl: await secrets.url('tokenUrl', tokenUrl, current?.tokenUrl) }),
    ...(authorizationUrl !== undefined && {
      authorizationUrl: checked(at, readUrl('authorizationUrl', authorizationUrl)).href,
    }),
  };
  const terms = checked(at, decode(ConnectionChanges, given, 'the connection'));
  checked(at, checkFields(kind, terms, undefined));
  return terms;
}

/** Adds to `supplied` those whose secrets this apply has, and gives all that the folder will have. */
export async function planConnections(plan: Plan, scope: FolderScope, supplied: Set<unknown>): Promise<Targets> {
  const { api, confirmOrigin } = plan.given;
  const targets = new Targets('shared connection', scope.state.connections);
  const existing = indexBy(scope.state.connections, keyByName);
  await plan.each(scope, 'connections', scope.entry?.connections, existing, keyByName, async (entry, at, current) => {
    const { name, kind, isEnabled = current?.isEnabled ?? true } = entry;
    const [target, what] = [targets.declare(name), `connection ${scope.folder.name}/${name}`];
    supplied.add(target);
    if (current && current.kind !== kind) {
      const message = `The connection is of kind ${current.kind}, for good. Remove it, or use another name.`;
      throw new Problem(within(at, 'kind'), message);
    }
    const secrets = new Secrets(plan, at);
    const terms = await termsOf(entry, at, what, secrets, current);
    if (secrets.kept.length > 0 || current?.authorizedBy || current?.externalId) supplied.delete(target);
    if (
      terms.clientSecret === MASK &&
      terms.tokenUrl &&
      originOf(terms.tokenUrl) !== originOf(current?.tokenUrl ?? '')
    ) {
      secrets.mayMove('clientSecret', [originOf(terms.tokenUrl)]);
    }

    const newTerms = differences(current ? shownTerms(current) : {}, shownTerms(terms));
    const changes = current && [
      ...differences(
        { name: current.name, isEnabled: current.isEnabled, clientSecret: current.clientSecret },
        { name, isEnabled, clientSecret: terms.clientSecret && MASK },
      ),
      ...newTerms,
      ...(current.authorizedBy && newTerms.length > 0 ? ['erases its tokens, so it must be authorized again'] : []),
    ];
    const verdict = secrets.verdict(!current, changes ?? (terms.tokenUrl ? [`asks ${shownUrl(terms.tokenUrl)}`] : []));
    if (!verdict) return;
    plan.add(scope, ['Connections.Manage'], {
      ...verdict,
      stage: 'credentials',
      what,
      revision: current?.revision,
      async run() {
        const [params, body] = [{ folderKey: scope.folder.id }, { ...terms, name, isEnabled }];
        const reply = current
          ? await api.send('editConnection', {
              params: { ...params, connectionId: current.id },
              body: { ...body, confirmOrigin },
              ifMatch: current.revision,
            })
          : await api.send('createConnection', { params, body: { ...body, kind } });
        target.id = reply.id;
        const advice = 'It must be authorized, with "gatehouse connection authorize".';
        return {
          ...reply,
          warnings: [...reply.warnings, ...(reply.state === 'RequiresAuthorization' ? [advice] : [])],
        };
      },
    });
  });
  return targets;
}
