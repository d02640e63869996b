import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { Source } from '../../src/adapters/cli/configuration/file/source.js';
import { seeded } from '../support/json-spellings.js';
import { scratchFile } from '../support/scratch-file.js';
import { asJson, damaged, scratched } from './damage.js';

const EXAMPLE = readFileSync(new URL('../../examples/gateway.yaml', import.meta.url), 'utf8');
const documents = damaged(parse(EXAMPLE, { merge: true }));

test('a damaged configuration file is read, or each of its problems is told with a line and a column', async () => {
  const [path, outcomes] = [scratchFile('gateway.yaml'), new Set()];
  const files = fc.oneof(scratched(fc.constant(EXAMPLE)), scratched(asJson(documents)), documents.map(stringify));
  await fc.assert(
    fc.asyncProperty(files, async (text) => {
      writeFileSync(path, text);
      const source = new Source(path);
      const read = await source.read();
      outcomes.add(Array.isArray(read));
      if (!Array.isArray(read)) return;
      expect(read).not.toEqual([]);
      for (const line of source.describe(read)) expect(line).toMatch(/\.yaml:[1-9]\d*:[1-9]\d*: \S/);
    }),
    seeded(400),
  );
  expect(outcomes.size).toBe(2);
});
