import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { call } from '../../support/a2a.js';
import { attach, header, newAsset, newConnection, startTokenEndpoint } from '../../support/credentials.js';
import { copyTarget, run, succeeded, usedInstallation } from './used.js';

/** Writes an installation that has had a rotation, on SQLite and as a dump of PostgreSQL, with what a test must know of it. */
export async function recordFormat(directory) {
  const used = await usedInstallation();
  const { gateway, store, folder, alice, agent } = used;
  succeeded(await run(store, ['key', 'rotate']));
  await gateway.start();

  const { admin } = gateway;
  const [bob, application, client] = [
    await admin.newUser(folder),
    await admin.newApplication(folder),
    (await startTokenEndpoint()).client(),
  ];
  const asset = await newAsset(admin, folder);
  const connection = await newConnection(admin, folder, client);
  await admin.patch(agent.path, {
    connectionId: connection.id,
    guardrails: [{ name: 'cards', check: 'pii', entities: ['card-number'], action: 'block' }],
    headers: [{ name: 'X-Key' }, header('X-Asset', asset.reference)],
  });
  await attach(bob, agent, await newConnection(bob, folder, { ...client, personal: true }));
  await admin.post('/relays', { name: 'Plant', folderKeys: [folder] });
  const { id: taskId } = (await call(agent.a2aUrl, alice.token)).body.result;
  const facts = {
    masterKey: readFileSync(join(store.dataDir, 'master.key'), 'utf8').trim(),
    tokens: { admin: admin.token, alice: alice.token, bob: bob.token },
    application: { client_id: application.clientId, client_secret: application.clientSecret },
    agent: agent.path,
    connection: connection.path,
    clientSecret: client.clientSecret,
    assetValue: asset.value,
    taskId,
    deployment: used.deployed.path,
    contextId: used.conversation.contextId,
    events: (await admin.get('/history')).body.items.map(({ id }) => id),
    traces: (await admin.get('/traces')).body.items.map(({ traceId }) => traceId),
  };
  await gateway.kill('SIGTERM');

  const { target, args } = await copyTarget(store, 'postgres');
  succeeded(await run(store, args));
  const dump = execFileSync('pg_dump', ['--inserts', '--no-owner', target.database.url], { encoding: 'utf8' });

  mkdirSync(directory, { recursive: true });
  const save = (name, bytes) => writeFileSync(join(directory, `${name}.gz`), gzipSync(bytes));
  for (const name of ['events.db', 'tasks.db', 'traces.db']) save(name, readFileSync(join(store.dataDir, name)));
  save('postgres.sql', dump.replace(/^(\\|--).*\n/gm, ''));
  writeFileSync(join(directory, 'facts.json'), `${JSON.stringify(facts, null, 2)}\n`);
  await Promise.all([used.stop(), target.drop()]);
}
