import { oneLine, printable } from './text.js';

export interface Streams {
  readonly stdout: { write(text: string): unknown };
  readonly stderr: { write(text: string): unknown; readonly isTTY?: boolean };
}

const TICK_MS = 500;
const CLEAR_LINE = '\r\x1b[K';

/** The process's own streams. A reader that has seen enough, such as `head`, ends the command quietly. */
export function processStreams(): Streams {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') process.exit();
    process.stderr.write(`gatehouse: The output could not be written: ${error.message}\n`);
    process.exit(1);
  });
  process.stderr.on('error', () => undefined);
  return process;
}

/** Results go to stdout. Remarks and progress go to stderr, which keeps them out of a pipe. */
export class Terminal {
  #showsProgress = false;
  #isMidLine = false;

  constructor(private readonly streams: Streams) {}

  write(text: string): void {
    const shown = printable(text);
    if (shown === '') return;
    this.#clearProgress();
    this.streams.stdout.write(shown);
    this.#isMidLine = !shown.endsWith('\n');
  }

  endLine(): void {
    if (this.#isMidLine) this.write('\n');
  }

  remark(text: string): void {
    this.endLine();
    this.#clearProgress();
    this.streams.stderr.write(`${oneLine(text)}\n`);
  }

  /** Counts the seconds that `work` takes, if someone is watching and it takes long enough to wonder. */
  async during<A>(label: () => string, work: Promise<A>): Promise<A> {
    if (!this.streams.stderr.isTTY) return work;
    let ticks = 0;
    const timer = setInterval(() => {
      ticks++;
      // Drawing over a line of a streamed answer would erase it.
      if (this.#isMidLine) return;
      this.streams.stderr.write(`${CLEAR_LINE}${oneLine(label())}… ${Math.floor((ticks * TICK_MS) / 1000)} s`);
      this.#showsProgress = true;
    }, TICK_MS);
    try {
      return await work;
    } finally {
      clearInterval(timer);
      this.#clearProgress();
    }
  }

  #clearProgress(): void {
    if (this.#showsProgress) this.streams.stderr.write(CLEAR_LINE);
    this.#showsProgress = false;
  }
}
