import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { codeOf, openCall, sseEvent } from '../../support/a2a.js';
import { eventually, useCallBed } from '../../support/call-bed.js';
import { useAuthority } from '../../support/certificates.js';
import { cuttableLink } from '../../support/cuttable-link.js';
import { answerWithTask, startMockAgent } from '../../support/mock-agent.js';
import { behindRelay, connectRelay, newRelay, NO_DIRECT_WAY } from '../../support/relay.js';
import { expectRefusal } from '../../support/scene.js';

const bed = useCallBed(NO_DIRECT_WAY);
const authority = useAuthority();

/** With one call waiting for its reply, and one whose reply ends only with its connection. */
async function expectBrokenBy({ agent, call }, interrupt) {
  let arrival = bed.nextCall();
  const streaming = openCall(agent.a2aUrl, bed.alice.token);
  (await arrival).socket.write(`HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n${sseEvent('first')}`);
  const stream = await streaming;
  arrival = bed.nextCall();
  const waiting = call();
  const isLeft = once(await arrival, 'close');

  await interrupt();
  expectRefusal(await waiting, 502, 'REPLY_BROKE_OFF');
  await expect(stream.text()).rejects.toThrow();
  await isLeft;
  bed.upstream.onCall = answerWithTask;
}

test('killing the client breaks its calls visibly, and none is sent again through another', async () => {
  const relayed = await behindRelay(bed);
  await expectBrokenBy(relayed, async () => {
    await relayed.connect();
    await relayed.client.kill();
  });
  expect((await relayed.call()).status).toBe(200);
  expect(bed.upstream.calls).toHaveLength(3);
});

test('a cut link breaks its calls, fails new ones without waiting, and comes back by itself', async () => {
  const wire = await cuttableLink(bed.gateway.url);
  onTestFinished(wire.close);
  const relayed = await behindRelay(bed, { url: wire.url });
  await expectBrokenBy(relayed, wire.cut);
  expectRefusal(await relayed.call(), 502, 'RELAY_OFFLINE');
  await relayed.client.says('Could not connect');

  wire.isDown = false;
  await eventually(relayed.relay.state).toMatchObject({ isOnline: true });
  expect((await relayed.call()).status).toBe(200);
  expect(bed.upstream.calls).toHaveLength(3);
});

test('clients are replaced one after another under load, and no call is lost', async () => {
  const relayed = await behindRelay(bed);
  let [{ client }, isOver] = [relayed, false];
  const statuses = [];
  const callers = Array.from({ length: 8 }, async () => {
    while (!isOver && statuses.length < 50_000) statuses.push((await relayed.call()).status);
  });
  for (let round = 0; round < 3; round++) {
    const next = await relayed.connect();
    expect(await client.kill('SIGTERM')).toBe(0);
    client = next;
  }
  isOver = true;
  await Promise.all(callers);
  expect(new Set(statuses)).toEqual(new Set([200]));
  expect(bed.upstream.calls).toHaveLength(statuses.length);
});

test('a client that is told to stop takes no new call, and lets an open one finish', async () => {
  const { relay, client, agent, call } = await behindRelay(bed, { args: ['--shutdown-grace', '10m'] });
  const stream = await bed.openStream(bed.alice, agent);
  await bed.giveTask(bed.alice, agent);
  const exit = client.kill('SIGTERM');
  await eventually(relay.state).toMatchObject({ isOnline: false });
  expectRefusal(await call(), 502, 'RELAY_OFFLINE');
  stream.source.end(sseEvent('the last word'));
  expect(await stream.rest()).toEqual({ text: expect.stringContaining('the last word'), isComplete: true });
  expect(await exit).toBe(0);
});

test('a call that outlasts the grace period is broken off', async () => {
  const relayed = await behindRelay(bed, { args: ['--shutdown-grace', '100ms'] });
  await expectBrokenBy(relayed, async () => expect(await relayed.client.kill('SIGTERM')).toBe(0));
});

test('a client at its limit of connections is passed over, and then calls are told so', async () => {
  const { agent, call, connect } = await behindRelay(bed, { args: ['--max-connections', '1'] });
  await connect();
  const streams = [await bed.openStream(bed.alice, agent), await bed.openStream(bed.alice, agent)];
  for (const refused of [await call(), ...(await Promise.all(Array.from({ length: 18 }, () => call())))])
    expect([refused.status, codeOf(refused), refused.headers.has('retry-after')]).toEqual([503, 'RELAY_FULL', true]);
  streams[0].leave();
  bed.upstream.onCall = answerWithTask;
  await eventually(async () => (await call()).status).toBe(200);
});

test("an agent's certificate is verified by the client, with its own private authority", async () => {
  const secure = await startMockAgent({ tls: authority.issue('agent', 'IP:127.0.0.1', 90) });
  onTestFinished(secure.stop);
  const relay = await newRelay(bed.admin, bed.folder);
  const agent = await bed.newAgent({ relayId: relay.id, agentCardJson: secure.card });
  const tlsStep = async () =>
    (await bed.admin.post(`${agent.path}/test`)).body.steps.find(({ step }) => step === 'tls');

  const wary = await connectRelay(bed.gateway.url, relay, [secure.origin], {
    env: { NODE_TLS_REJECT_UNAUTHORIZED: '0' },
  });
  expectRefusal(await bed.call(bed.alice, undefined, {}, agent), 502, 'AGENT_UNREACHABLE');
  expect(await tlsStep()).toMatchObject({ outcome: 'failed', fix: expect.stringContaining('client with --ca-file') });
  expect(secure.calls).toEqual([]);
  await wary.kill('SIGTERM');

  await connectRelay(bed.gateway.url, relay, [secure.origin], { args: ['--ca-file', authority.caFile] });
  expect((await bed.call(bed.alice, undefined, {}, agent)).status).toBe(200);
  expect(await tlsStep()).toMatchObject({ outcome: 'passed', detail: expect.stringContaining('valid until') });
});

test('the link, and nothing else, goes through the proxy that HTTPS_PROXY names', async () => {
  const [asked, { host, port }] = [[], new URL(bed.gateway.url)];
  const proxy = createServer().on('connect', ({ url, headers }, near) => {
    asked.push([url, atob(headers['proxy-authorization'].slice('Basic '.length))]);
    const far = connect(Number(port), '127.0.0.1');
    for (const socket of [near, far]) socket.on('error', () => {});
    near.write('HTTP/1.1 200 OK\r\n\r\n');
    near.pipe(far).pipe(near);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const HTTPS_PROXY = `http://user:proxy-password@127.0.0.1:${proxy.address().port}`;

  const { client, call, connect: another } = await behindRelay(bed, { env: { HTTPS_PROXY } });
  expect((await call()).status).toBe(200);
  await another({ env: { HTTPS_PROXY, NO_PROXY: '127.0.0.1' } });
  expect(asked).toEqual([[host, 'user:proxy-password']]);
  expect(client.output).toContain('through the proxy');
  expect(client.output).not.toContain('proxy-password');
});

test('the gateway closes its links when it stops, and the client finds it again after a restart', async () => {
  const { relay, call } = await behindRelay(bed);
  expect(await bed.gateway.kill('SIGTERM')).toBe(0);
  await bed.gateway.start();
  await eventually(relay.state).toMatchObject({ isOnline: true });
  expect((await call()).status).toBe(200);
});
