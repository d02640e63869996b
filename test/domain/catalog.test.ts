import { expect, test } from 'vitest';
import { Catalog } from '../../src/domain/catalog.js';
import { atOnce } from '../support/at-once.js';

function catalogOf(ids) {
  const catalog = new Catalog();
  for (const id of ids) catalog.set(id, id);
  return catalog;
}

test('a full page has a cursor only if something wanted follows', () => {
  const catalog = catalogOf('abc');
  expect(atOnce(catalog.page({ limit: 2 }))).toEqual({ items: ['a', 'b'], nextCursor: 'b' });
  expect(atOnce(catalog.page({ limit: 2 }, (id) => id !== 'c'))).toEqual({ items: ['a', 'b'], nextCursor: null });
});

test('changes between pages neither repeat nor skip an item', () => {
  const catalog = catalogOf('abc');
  const { nextCursor: cursor } = atOnce(catalog.page({ limit: 2 }));
  catalog.delete('b');
  catalog.set('a', 'changed');
  catalog.set('d', 'd');
  expect(atOnce(catalog.page({ limit: 9, cursor }))).toEqual({ items: ['c', 'd'], nextCursor: null });
});

test('an item is found by its second key, until that changes or the item goes', () => {
  const catalog = new Catalog(({ name }) => name);
  catalog.set('a', { name: 'old' });
  catalog.update('a', () => ({ name: 'new' }));
  catalog.set('b', { name: 'old', isSecond: true });
  expect([catalog.byKey('new'), catalog.byKey('old').isSecond]).toEqual([catalog.get('a'), true]);
  catalog.delete('a');
  expect([catalog.byKey('new'), catalog.values()]).toEqual([undefined, [catalog.get('b')]]);
});
