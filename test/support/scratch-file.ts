import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratchDirectory } from './gateway.js';

/** A path in a new directory that goes when the test ends. */
export function scratchFile(name) {
  const directory = scratchDirectory();
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return join(directory, name);
}
