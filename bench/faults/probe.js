import { openSync, readSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { isMainThread } from 'node:worker_threads';

// Loaded into a gateway with --import, to measure it from within. It takes commands on a socket that only its owner knows.

function watchTurns() {
  const [file, bytes] = [openSync('/proc/thread-self/schedstat'), Buffer.alloc(64)];
  const cpuMs = () => parseInt(bytes.latin1Slice(0, readSync(file, bytes, 0, 64, 0))) / 1e6;
  let [last, longest] = [cpuMs(), 0];
  // A timer that is always due fires once in each turn of the event loop. CPU time leaves out other processes' share.
  setInterval(() => {
    const now = cpuMs();
    [last, longest] = [now, Math.max(longest, now - last)];
  }, 1).unref();
  return () => ([longest] = [0, longest])[1];
}

function listen() {
  const realNow = Date.now;
  const kept = [];
  let [takeLongestTurn, rejections] = [undefined, 0];
  process.on('unhandledRejection', (reason) => (rejections++, console.error(reason)));

  const commands = {
    /** Since it was last asked. */
    longestTurn: () => (takeLongestTurn ??= watchTurns())(),
    rejections: () => rejections,
    memory() {
      for (let pass = 0; pass < 2; pass++) globalThis.gc();
      return process.memoryUsage();
    },
    shiftClock: (milliseconds) => void (Date.now = () => realNow() + milliseconds),
    /** Does each of the wrongs that the soak looks for. */
    sabotage(port) {
      kept.push(Array(2e6).fill(0.5), Buffer.alloc(5e7, 1));
      // It keeps its side open when the other end closes.
      connect({ host: '127.0.0.1', port, allowHalfOpen: true })
        .on('error', () => {})
        .pause();
      void Promise.reject(new Error('Sabotage'));
    },
  };
  createServer((socket) => {
    createInterface(socket.unref()).on('line', (line) => {
      const [name, argument] = JSON.parse(line);
      socket.write(`${JSON.stringify(commands[name](argument) ?? null)}\n`);
    });
  })
    .listen(process.env.PROBE_SOCKET)
    .unref();
}

if (isMainThread) listen();
