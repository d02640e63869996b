import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { sendMessage, sseEvent } from '../../support/a2a.js';
import { eventually, SSE, useCallBed } from '../../support/call-bed.js';
import { answerWithTask, cardFor } from '../../support/mock-agent.js';
import { behindRelay, connectRelay, newRelay, NO_DIRECT_WAY } from '../../support/relay.js';
import { beginPost, pour } from '../../support/wire.js';

const bed = useCallBed(NO_DIRECT_WAY);
const MIB = 1024 * 1024;
const EVENT = Buffer.from(sseEvent('x'.repeat(64 * 1024)));

function begin(agent, body = sendMessage()) {
  const { upload, head } = beginPost(agent.a2aUrl, bed.alice.token);
  upload.end(JSON.stringify(body));
  onTestFinished(() => void upload.destroy());
  return { upload, head };
}

async function stalled(read) {
  let [last, unchanged] = [-1, 0];
  await eventually(() => {
    [last, unchanged] = [read(), last === read() ? unchanged + 1 : 0];
    return unchanged;
  }).toBeGreaterThan(25);
  return last;
}

async function countBytes(response) {
  let count = 0;
  for await (const { length } of response) count += length;
  return count;
}

test.runIf(existsSync('/proc/self/status'))(
  'a stalled reader of 200 MB holds up no other call, and fills neither end',
  async () => {
    const { client, agent, call } = await behindRelay(bed);
    const peaks = () =>
      [bed.gateway.pid, client.pid].map((pid) => 1024 * /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`))[1]);
    const [before, arrival, { head }] = [peaks(), bed.nextCall(), begin(agent)];
    const source = (await arrival).writeHead(200, SSE);
    const progress = pour(source, EVENT, 3200);
    expect(await stalled(() => progress.written)).toBeLessThan(64 * MIB);

    bed.upstream.onCall = answerWithTask;
    for (let count = 0; count < 20; count++) expect((await call()).status).toBe(200);
    const [count] = await Promise.all([countBytes(await head), progress.done.then(() => source.end())]);
    expect(count).toBe(3200 * EVENT.length);
    peaks().forEach((peak, end) => expect(peak - before[end]).toBeLessThan(100 * MIB));
  },
);

test('the link carries on with more stalled replies than its own window and session memory would hold', async () => {
  const { agent, call } = await behindRelay(bed);
  // A reply is held back at the gateway until the caller's socket is full, so each is larger than that.
  const pourings = [];
  bed.upstream.onCall = (_, source) => pourings.push(pour(source.writeHead(200, SSE), EVENT, 1000));
  await Promise.all(Array.from({ length: 24 }, () => begin(agent).head));
  await stalled(() => pourings.reduce((sum, { written }) => sum + written, 0));

  bed.upstream.onCall = (_, source) => source.end(`"${'x'.repeat(20 * MIB)}"`);
  expect((await call()).text).toHaveLength(20 * MIB + 2);
});

test('an upload that its agent does not read holds up no other, and is let go when its caller leaves', async () => {
  const sockets = [];
  const deaf = createServer({ pauseOnConnect: true }, (socket) => sockets.push(socket.on('error', () => {})));
  await once(deaf.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (sockets.forEach((socket) => socket.destroy()), void deaf.close()));
  const [origin, relay] = [`http://127.0.0.1:${deaf.address().port}`, await newRelay(bed.admin, bed.folder)];
  await connectRelay(bed.gateway.url, relay, [origin, bed.upstream.origin], { args: ['--max-connections', '2'] });
  const [stuck, agent] = [
    await bed.newAgent({ relayId: relay.id, agentCardJson: cardFor(origin) }),
    await bed.newAgent({ relayId: relay.id }),
  ];
  const large = sendMessage('0.3', { metadata: { filler: 'x'.repeat(24 * MIB) } });

  const { upload } = begin(stuck, large);
  await eventually(() => sockets.length).toBe(1);
  expect((await bed.call(bed.alice, large, {}, agent)).status).toBe(200);
  expect(bed.upstream.calls[0].json).toEqual(large);

  // The other of the two connections is taken, so a call works again only once the stuck one is gone.
  await bed.openStream(bed.alice, agent);
  upload.destroy();
  bed.upstream.onCall = answerWithTask;
  await eventually(async () => (await bed.call(bed.alice, undefined, {}, agent)).status).toBe(200);
});

test('more callers can leave at once than HTTP/2 allows resets, and the link stands', async () => {
  const { client, agent } = await behindRelay(bed);
  const lasting = await bed.openStream(bed.alice, agent);
  let open = 0;
  bed.upstream.onCall = (_, source) => {
    open++;
    source
      .on('close', () => open--)
      .writeHead(200, SSE)
      .write(sseEvent('first'));
  };
  for (let batch = 0; batch < 6; batch++) {
    const calls = Array.from({ length: 250 }, () => begin(agent));
    await Promise.all(calls.map(({ head }) => head));
    for (const { upload } of calls) upload.destroy();
  }
  await eventually(() => open).toBe(0);
  lasting.source.end();
  expect((await lasting.rest()).isComplete).toBe(true);
  expect(client.output).not.toContain('The link ended');
});
