// Precision and recall of the personal-data check. A text counts once for each kind that it is labelled with or found to have.
import { readFileSync } from 'node:fs';
import { Meter } from '../dist/domain/guardrail/finder.js';
import { PERSONAL_DATA } from '../dist/domain/guardrail/guardrail.js';
import { normalise } from '../dist/domain/guardrail/normalise.js';
import { personalDataFinder } from '../dist/domain/guardrail/personal-data.js';
import { table } from './compare.js';
import { here } from './processes.js';

const find = personalDataFinder(PERSONAL_DATA);

function sampleOf(line, index) {
  if (line.trim() === '') return [];
  const { text, entities } = JSON.parse(line);
  if (typeof text !== 'string' || !entities?.every((entity) => PERSONAL_DATA.includes(entity))) {
    throw new Error(`Line ${index + 1} needs a text, and entities from ${PERSONAL_DATA.join(', ')}`);
  }
  const found = find(normalise(text), '', new Meter(Infinity)).map(({ kind }) => kind);
  return { line: index + 1, text, entities, found };
}

const file = process.argv[2] ?? here('pii-labelled.jsonl');
const samples = new TextDecoder().decode(readFileSync(file)).split('\n').flatMap(sampleOf);
const verdicts = samples.flatMap((sample) =>
  PERSONAL_DATA.map((entity) => ({
    ...sample,
    entity,
    isThere: sample.entities.includes(entity),
    isFound: sample.found.includes(entity),
  })),
);

const share = (part, all) => (all === 0 ? 'none' : `${((100 * part) / all).toFixed(1)}% (${part} of ${all})`);
const clean = samples.filter(({ entities }) => entities.length === 0).length;
const row = table(`${samples.length} texts, ${clean} of them without personal data`, ['Entity', 'Precision', 'Recall']);
for (const name of [...PERSONAL_DATA, 'all']) {
  const count = (test) => verdicts.filter((each) => [each.entity, 'all'].includes(name) && test(each)).length;
  const right = count(({ isThere, isFound }) => isThere && isFound);
  row([
    name,
    share(
      right,
      count(({ isFound }) => isFound),
    ),
    share(
      right,
      count(({ isThere }) => isThere),
    ),
  ]);
}

console.log();
for (const { line, text, entity, isThere, isFound } of verdicts) {
  if (isThere !== isFound)
    console.log(`line ${line}: ${isThere ? 'missed' : 'wrongly found'} ${entity}: ${JSON.stringify(text)}`);
}
