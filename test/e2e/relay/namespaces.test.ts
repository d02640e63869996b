import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../../support/call-bed.js';
import { useAuthority } from '../../support/certificates.js';
import { BIN, scratchDirectory } from '../../support/gateway.js';
import { hasNamespaces, twoNetworks } from '../../support/namespaces.js';
import { background, connectRelay } from '../../support/relay.js';

const authority = useAuthority();
const AGENT = 'http://127.0.0.1:8701';
const TOKEN = 'n'.repeat(32);

/** With the manual's own `location`, and a read timeout short enough to wait for. */
function startNginx(directory, { address, within }) {
  const [, location] = /```nginx\n(.*?)```/s.exec(readFileSync('docs/relay.md', 'utf8'));
  const { key, cert } = authority.issue('gateway', `IP:${address}`);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${directory};`,
  );
  writeFileSync(join(directory, 'both.pem'), `${key}${cert}`);
  writeFileSync(
    join(directory, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events {}
     http {
       access_log off; proxy_read_timeout 8s; ${temporary.join(' ')}
       server {
         listen ${address}:443 ssl; ssl_certificate both.pem; ssl_certificate_key both.pem;
         location /gatehouse/ { proxy_pass http://127.0.0.1:8700; }
         ${location}
       }
     }`,
  );
  background([...within, 'nginx', '-p', directory, '-c', 'nginx.conf', '-e', 'stderr']);
}

/** A gateway in one network, and in the other an agent that listens only on its loopback. */
async function setUp(isBehindNginx) {
  const [networks, directory] = [twoNetworks(), scratchDirectory()];
  onTestFinished(() => (networks.remove(), rmSync(directory, { recursive: true })));
  const { outer, inner } = networks;
  const url = isBehindNginx ? `https://${outer.address}/gatehouse` : `http://${outer.address}:8700`;
  const env = { GATEHOUSE_URL: url, GATEHOUSE_TOKEN: TOKEN, NODE_EXTRA_CA_CERTS: authority.caFile };
  const start = ({ within }, words, more = env) =>
    background([...within, process.execPath, BIN, ...words.split(' ')], more);
  const run = async (words) => {
    const command = start(outer, words);
    return { code: await command.ended, output: command.output };
  };

  if (isBehindNginx) startNginx(directory, outer);
  const serve = `serve --host ${isBehindNginx ? '127.0.0.1' : outer.address} --public-url ${url} --allow-private 127.0.0.1,${inner.address}`;
  await Promise.all([
    start(outer, serve, { GATEHOUSE_ADMIN_TOKEN: TOKEN, GATEHOUSE_DATA_DIR: join(directory, 'data') }).says(
      'listening',
    ),
    start(inner, 'sample-agent').says('listening'),
  ]);
  const [token] = /gtr_\S+/.exec((await run('relay add Plant')).output);
  const client = await connectRelay(url, { token }, [AGENT], { within: inner.within, env });
  expect(await run(`agent add --slug inside --card-url ${AGENT} --relay Plant`)).toMatchObject({ code: 0 });
  const expectAnswer = async () =>
    expect(await run('call inside Knock')).toEqual({ code: 0, output: expect.stringContaining('Knock') });
  return { ...networks, run, client, expectAnswer };
}

const isolated = test.runIf(hasNamespaces());

isolated(
  'an agent that the gateway cannot reach answers through the relay, also after the wire was dead',
  { timeout: 120_000 },
  async () => {
    const { inner, setWire, run, client, expectAnswer } = await setUp(false);
    for (const origin of [AGENT, `http://${inner.address}:8701`]) {
      expect((await run(`agent add --slug direct --card-url ${origin}`)).output).toContain('ECONNREFUSED');
    }
    expect(client.output).toContain('unencrypted');
    await expectAnswer();

    setWire('down');
    await client.says('fell silent');
    await eventually(async () => (await run('relay list')).output).toContain('offline');
    expect(await run('call inside Knock')).toEqual({ code: 1, output: expect.stringContaining('relay is offline') });
    setWire('up');
    await eventually(() => client.output.split('Connected').length).toBe(3);
    await expectAnswer();
  },
);

isolated('behind nginx, under a path and over TLS, an idle link outlasts the read timeout', async () => {
  const { client, expectAnswer } = await setUp(true);
  await expectAnswer();
  // The gateway closes its idle tunnel after some seconds, and only then is the link idle.
  await sleep(15_000);
  await expectAnswer();
  expect(client.output).toMatch(/^\S+ Connected to https:\S+\n$/);
});
