import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventStoreContract } from 'a2a-gatehouse/testing';
import { fileEvents } from './file-events.js';

eventStoreContract(test, () => {
  const directory = mkdtempSync(join(tmpdir(), 'events-'));
  return { ...fileEvents(join(directory, 'events.jsonl')), close: () => rmSync(directory, { recursive: true }) };
});
