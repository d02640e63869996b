import { afterEach, describe, expect, it, vi } from 'vitest';
import { Terminal } from '../../../src/adapters/cli/terminal.js';
import { align, oneLine, printable, toJson } from '../../../src/adapters/cli/text.js';

const HOSTILE = 'a\x1b[2J\x1b]0;title\x07\x9b31m\x08\x7f\r\u202eb';

describe('untrusted text', () => {
  it('loses its control characters, and keeps line breaks, tabs and other scripts', () => {
    expect(printable(HOSTILE)).toBe('a�[2J�]0;title��31m���b');
    expect(printable('é\t雨\r\n👩‍💻')).toBe('é\t雨\n👩‍💻');
  });

  it('cannot add a line to a message or a table', () => {
    expect(oneLine('one\r\ntwo\n')).toBe('one two');
    expect(
      align([
        ['A', 'B'],
        ['x\ny', null],
        [true, ['p', 'q']],
      ]),
    ).toBe('A    B\nx y  -\nyes  p, q\n');
  });

  it('keeps its value in JSON, escaped', () => {
    const json = toJson({ text: HOSTILE }, 2);
    expect(json).toMatch(/^[\n -~]+$/);
    expect(JSON.parse(json)).toEqual({ text: HOSTILE });
  });
});

describe('progress', () => {
  afterEach(() => vi.useRealTimers());

  async function stderrOfSlowWork(isTTY, before = '') {
    vi.useFakeTimers();
    const written = [];
    const terminal = new Terminal({ stdout: { write() {} }, stderr: { isTTY, write: (text) => written.push(text) } });
    terminal.write(before);
    const work = terminal.during(() => 'Waiting', new Promise((resolve) => setTimeout(resolve, 2200)));
    await vi.runAllTimersAsync();
    await work;
    return written;
  }

  it('counts seconds on a terminal, and clears its line at the end', async () => {
    expect((await stderrOfSlowWork(true)).slice(-2)).toEqual(['\r\x1b[KWaiting… 2 s', '\r\x1b[K']);
  });

  it('stays out of a pipe', async () => {
    expect(await stderrOfSlowWork(false)).toEqual([]);
  });

  it('does not draw over half a line of an answer', async () => {
    expect(await stderrOfSlowWork(true, 'It will')).toEqual([]);
  });
});
