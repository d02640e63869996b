import { expect, test } from 'vitest';
import { Replay } from '../../../src/application/audit/replay.js';
import { MODELS } from '../../../src/application/audit/replay-models.js';
import { createJournals } from '../../../src/application/history/journals.js';
import { loneNode } from '../../../src/application/node/lone-node.js';

test('a replay knows the streams of every journal', () => {
  const journals = Object.entries(createJournals({ node: loneNode() }));
  expect(journals.filter(([, journal]) => !MODELS.some(({ kind }) => journal.keyOf(kind) === ''))).toEqual([]);
});

test('it says which events it had to leave out of the state, also those of a stream that it does not know', () => {
  const replay = new Replay(true);
  const event = { subjectId: 'id', subjectName: null, folderKey: null, schemaVersion: 1, data: {}, names: {} };
  replay.take({ ...event, stream: 'agents-key', type: 'AgentPainted' });
  replay.take({ ...event, stream: 'paintings-key', type: 'PaintingHung' });
  expect([...replay.unknownTypes]).toEqual(['AgentPainted', 'PaintingHung']);
});
