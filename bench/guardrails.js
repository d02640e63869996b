import { compare, median, table, whole } from './compare.js';
import { load } from './load.js';
import { AGENTS, send } from './payloads.js';
import { startGatehouse, times } from './subjects.js';

const PERSONAL_DATA = { name: 'personal data', check: 'pii', action: 'block' };
const matching = (pattern) => ({ name: 'pattern', check: 'regex', pattern, action: 'block' });

/** A small call with another text. */
function saying(text) {
  const small = send();
  const body = Buffer.from(String(small.body()).replace('Will it rain today?', text));
  return { ...small, body: () => body, isRight: (reply) => reply.includes(text) };
}

/** Never the same for long, so that an automaton cannot remember its states. */
const noise = (length) =>
  Array.from({ length: length / 20 }, (_, n) => ((n * 648_391) % 2 ** 20).toString(2).padStart(20, '0')).join('');

async function cost(plain, guarded, timing) {
  const row = table('Guardrails', [
    'A small call',
    'Calls per CPU-second',
    'With the personal-data guardrail',
    'Ratio',
  ]);
  for (const [name, kind] of [
    ['A short question', send()],
    ['A sentence with an order number and a date', saying('Move order 48213 to 2024-05-17 at 10:30, at the café')],
  ]) {
    const [without, within] = await compare([plain, guarded], kind, { connections: 32, ...timing });
    row([name, whole(without.rate), whole(within.rate), `${whole(100 * within.ratio)}%`]);
  }
}

/** One caller makes small guarded calls, while another sends something heavy to another agent again and again. */
async function stalls(plain, guarded, { rounds, seconds }) {
  const [prose, rows] = ['prose', 'table'].map((content) => send({ content, bytes: 5e6 }));
  const heavy = [
    ['Nothing'],
    ['5 MB of prose, no guardrail', [], prose],
    ['5 MB of prose, personal data', [PERSONAL_DATA], prose],
    ['5 MB of JSON rows, personal data', [PERSONAL_DATA], rows],
    ['`^(a+)+$` on 5 MB of `a`', [matching('^(a+)+$')], saying(`${'a'.repeat(5e6)}!`)],
    ['`1[01]{900}[a-z]` on 20 KB of bits', [matching('1[01]{900}[a-z]')], saying(noise(2e4))],
  ];
  const columns = ['Meanwhile', 'Each of those, ms', 'Small call: median, ms', '99th percentile', 'Slowest'];
  const row = table('What screening costs other callers', columns);
  const during = { connections: 1, seconds: rounds * seconds };
  for (const [n, [name, guardrails, kind]] of heavy.entries()) {
    const paths = kind && [await plain.register(`heavy-${n}`, { guardrails })];
    const [small, large] = await Promise.all([
      load({ ...guarded, tokens: plain.tokens.slice(1) }, send(), during),
      kind && load({ ...plain, paths, tokens: plain.tokens.slice(0, 1) }, kind, during),
    ]);
    const sorted = small.latencies.sort((a, b) => a - b);
    const figures = [median(sorted), sorted[Math.floor(sorted.length * 0.99)], sorted.at(-1)];
    row([name, large ? whole(median(large.latencies)) : '', ...figures.map((each) => each.toFixed(1))]);
  }
}

export async function guardrails(agent, timing, agents = AGENTS) {
  const plain = await startGatehouse(agent, { agents, tokens: agents });
  const paths = await times(agents, (n) => plain.register(`guarded-${n}`, { guardrails: [PERSONAL_DATA] }));
  const guarded = { ...plain, paths };
  await cost(plain, guarded, timing);
  await stalls(plain, guarded, timing);
  await plain.stop();
}
