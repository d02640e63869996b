import { randomBytes, randomUUID } from 'node:crypto';
import { right } from 'fp-ts/lib/Either.js';
import { compose } from '../dist/infrastructure/composition/compose.js';
import { readSettings } from '../dist/infrastructure/settings/settings.js';
import { orRefuseToStart } from '../dist/infrastructure/startup-error.js';

const PER_COMMIT = 100;
const quiet = { info() {}, warn() {}, error() {} };

/**
 * Adds changes to a stopped gateway until its log has so many events. They go through the product's own journals, since
 * the API would take an hour. Of ten events, seven edit an agent, one refers to a secret, and two issue and revoke a token.
 */
export async function lengthenHistory({ dataDir, folder }, total) {
  const wiring = compose(readSettings({ dataDir }), { access: 'change', adapters: { log: quiet } });
  const { journals, follower, directory } = await wiring.get(['journals', 'follower', 'directory']);
  await orRefuseToStart(follower.open());

  const folderKey = folder.split('/').at(-1);
  const tenant = directory.tenantOf(folderKey);
  const [agents, users] = [journals.agents.state(folderKey).byId.values(), tenant.access.users.values()];
  const eventsOf = (count, make) => () => right(Array.from({ length: count }, make).flat());
  let turn = 0;
  const next = (items) => items[turn++ % items.length];

  const edit = (_, n) => {
    const { id: subject, headers } = next(agents);
    const description = `Answers questions about orders, as of change ${turn}`;
    return n % 8 ? { type: 'DescriptionChanged', subject, description } : { type: 'HeadersChanged', subject, headers };
  };
  const lendToken = () => {
    const token = { subject: randomUUID(), identityId: next(users).id };
    const issued = { ...token, name: 'lent', hash: randomBytes(32).toString('hex'), expiresAt: null };
    return [
      { type: 'TokenIssued', ...issued },
      { type: 'TokenRevoked', ...token },
    ];
  };

  const ends = Object.values(journals).flatMap((journal) => journal.ends());
  for (let count = ends.reduce((sum, [, { revision }]) => sum + revision, 0); count < total; count += PER_COMMIT) {
    const { id, name } = next(users);
    const actor = { kind: 'user', id, name, tokenId: randomUUID(), tokenIssuedBy: id };
    const author = { actor, traceId: randomBytes(16).toString('hex') };
    await Promise.all([
      orRefuseToStart(journals.agents.execute(folderKey, author, eventsOf(0.8 * PER_COMMIT, edit))),
      orRefuseToStart(journals.tokens.execute(tenant.id, author, eventsOf(0.1 * PER_COMMIT, lendToken))),
    ]);
    if (count % 2000 < PER_COMMIT) await orRefuseToStart(follower.catchUp({ sign: true }));
  }
  await wiring.close();
}
