import { Client } from 'undici';

/** Each call goes to the next agent, from a caller that steps at another pace, so that the pairs keep changing. */
export function optionsFor({ paths, tokens }, kind, turn) {
  const caller = (turn * 7 + Math.floor(turn / paths.length)) % tokens.length;
  return {
    method: kind.method,
    path: paths[turn % paths.length] + (kind.suffix ?? ''),
    headers: ['authorization', `Bearer ${tokens[caller]}`, ...kind.headers],
    body: kind.body(caller),
  };
}

function exchange(client, options) {
  return new Promise((resolve, reject) => {
    const chunks = [];
    let status;
    client.dispatch(options, {
      onRequestStart() {},
      onResponseStart: (_, code) => (status = code),
      onResponseData: (_, chunk) => chunks.push(chunk),
      onResponseEnd: () => resolve({ status, body: chunks.length === 1 ? chunks[0] : Buffer.concat(chunks) }),
      onResponseError: (_, error) => reject(error),
    });
  });
}

/** Calls over so many connections until the time or the count is up. Any wrong reply ends the benchmark. */
export async function load(subject, kind, { connections, seconds = 600, count = Infinity }) {
  const until = performance.now() + seconds * 1000;
  const [origins, latencies] = [subject.origins ?? [subject.origin], []];
  let calls = 0;

  async function keepCalling(_, n) {
    const client = new Client(origins[n % origins.length]);
    for (let start = performance.now(); start < until && calls < count; start = performance.now()) {
      const { status, body } = await exchange(client, optionsFor(subject, kind, calls++));
      if (connections === 1) latencies.push(performance.now() - start);
      if (status !== 200 || !kind.isRight(body))
        throw new Error(`${subject.name} answered ${status}: ${body.subarray(0, 400)}`);
    }
    await client.close();
  }

  await Promise.all(Array.from({ length: connections }, keepCalling));
  return { calls, latencies };
}
