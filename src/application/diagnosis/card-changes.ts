import { isDeepStrictEqual } from 'node:util';
import { CardFields } from '../../domain/a2a/card-fields.js';
import { withQueriesMasked, type AgentCard } from '../../domain/a2a/card.js';
import { VERSIONS } from '../../domain/a2a/version.js';
import { isObject, type JsonObject } from '../../domain/json/parse.js';
import { masked } from '../../domain/network/address.js';
import type { Sliced } from '../../domain/sliced.js';
import type { CardChange, Drift } from '../api/diagnosis-routes.js';

const MAX_CHANGES = 200;
const MAX_NAME_LENGTH = 200;

type Note = (of: CardChange['of'], name: string, before: unknown, after: unknown) => void;

/** Objects are compared field by field, and lists whole. */
function compare(note: Note, of: CardChange['of'], path: string, before: unknown, after: unknown): void {
  if (!isObject(before) || !isObject(after)) {
    if (!isDeepStrictEqual(before, after)) note(of, path, before, after);
    return;
  }
  const own = (object: JsonObject, key: string) => (Object.hasOwn(object, key) ? object[key] : undefined);
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    compare(note, of, path === '' ? key : `${path}.${key}`, own(before, key), own(after, key));
  }
}

/** By id. Cards are read leniently, so a skill may have none, or share one. */
function skillsById(skills: readonly unknown[]): Map<string, unknown> {
  const byId = new Map<string, unknown>();
  skills.forEach((skill, index) => {
    const fields = new CardFields(skill);
    const id = fields.text('id') ?? fields.text('name');
    byId.set(id === undefined || byId.has(id) ? `${id ?? ''}[${index}]` : id, skill);
  });
  return byId;
}

function compareSkills(note: Note, stored: readonly unknown[], fetched: readonly unknown[]): void {
  const [before, after] = [skillsById(stored), skillsById(fetched)];
  for (const id of new Set([...before.keys(), ...after.keys()])) {
    compare(note, 'skill', id, before.get(id), after.get(id));
  }
  const kept = (skills: Map<string, unknown>) => [...skills.keys()].filter((id) => before.has(id) && after.has(id));
  compare(note, 'field', 'skills (their order)', kept(before), kept(after));
}

function compareEndpoints(note: Note, stored: AgentCard, fetched: AgentCard): void {
  for (const version of VERSIONS) {
    const [before, after] = [stored, fetched].map(
      (card) => card.endpoints.find((each) => each.version === version)?.url,
    );
    if (before?.href === after?.href) continue;
    note(before && after ? 'endpoint' : 'version', version, before && masked(before), after && masked(after));
  }
}

/** How a fetched card differs from the stored one. It is empty only if a refresh would record nothing. */
export function* cardChanges(stored: AgentCard, fetched: AgentCard): Sliced<Pick<Drift, 'changes' | 'omittedChanges'>> {
  const changes: CardChange[] = [];
  let count = 0;
  const note: Note = (of, name, before, after) => {
    if (++count > MAX_CHANGES) return;
    const change = before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
    changes.push({ of, name: name.slice(0, MAX_NAME_LENGTH), change, before: before ?? null, after: after ?? null });
  };
  // Through text, as a card is stored: that turns -0 into 0, and a number too large to hold into null.
  const asStored = (card: JsonObject) => JSON.parse(JSON.stringify(card)) as JsonObject;

  compareEndpoints(note, stored, fetched);
  yield;
  const before = withQueriesMasked(stored);
  yield;
  const after = asStored(withQueriesMasked(fetched));
  yield;
  if (Array.isArray(before.skills) && Array.isArray(after.skills)) {
    compareSkills(note, before.skills, after.skills);
    compare(note, 'field', '', { ...before, skills: null }, { ...after, skills: null });
  } else compare(note, 'field', '', before, after);

  yield;
  if (changes.length === 0 && !isDeepStrictEqual(stored.published, asStored(fetched.published))) {
    note('field', 'a masked query value', null, null);
  }
  return { changes, omittedChanges: count - changes.length };
}
