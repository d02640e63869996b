import { load } from './load.js';
import { cpuSecondsAtRest } from './processes.js';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function milliseconds(work, repeats) {
  const times = [];
  for (let count = 0; count < repeats; count++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return median(times);
}

const warm = new Set();

/** Runs one kind of request on each subject in turn, round after round, and gives each subject's medians. */
export async function compare(subjects, kind, { connections, rounds, seconds }) {
  for (const subject of subjects) {
    // A new Node process takes several seconds of load to compile its hot paths.
    await load(subject, kind, { connections, seconds: warm.has(subject.pid) ? 1 : 6 });
    warm.add(subject.pid);
  }

  const samples = new Map(subjects.map((subject) => [subject, []]));
  for (let round = 0; round < rounds; round++) {
    for (const subject of round % 2 === 0 ? subjects : subjects.toReversed()) {
      const before = await cpuSecondsAtRest(subject.pid);
      const { calls, latencies } = await load(subject, kind, { connections, seconds });
      const cpu = (await cpuSecondsAtRest(subject.pid)) - before;
      samples
        .get(subject)
        .push({ rate: (calls * (kind.units ?? 1)) / cpu, perSecond: calls / seconds, latency: median(latencies) });
    }
  }
  const first = samples.get(subjects[0]);
  return [...samples.values()].map((each) => ({
    // Taken within each round, where the machine's drift cancels out.
    ratio: median(each.map(({ rate }, round) => rate / first[round].rate)),
    rate: median(each.map(({ rate }) => rate)),
    perSecond: median(each.map(({ perSecond }) => perSecond)),
    latency: median(each.map(({ latency }) => latency)),
  }));
}

export const whole = (number) => Math.round(number).toLocaleString('en');

/** Prints a Markdown table a row at a time, since rows take a while. */
export function table(title, columns) {
  const row = (cells) => console.log(`| ${cells.join(' | ')} |`);
  console.log(`\n${title}\n`);
  row(columns);
  row(columns.map(() => '---'));
  return row;
}
