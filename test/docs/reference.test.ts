import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { describeFailure, FAILURE_TYPES } from '../../src/application/api/errors.js';
import { flagOf, SETTINGS } from '../../src/infrastructure/settings/table.js';

const read = (path) => readFileSync(path, 'utf8');

/** The cells of each table row that begins with a name in backticks. */
const rowsOf = (pages, name) =>
  pages
    .flatMap((page) => read(join('docs', page)).split('\n'))
    .map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.replaceAll('`', '').trim()),
    )
    .filter(([first]) => name.test(first ?? ''));

test('the errors page lists every error, with its status and JSON-RPC code', () => {
  const describe = (type, status) => describeFailure({ type, status, from: [], to: [], destinations: [], offered: [] });
  const inCode = FAILURE_TYPES.map((type) => {
    const statuses = new Set([429, 503].map((status) => describe(type, status).status));
    return [describe(type).code, [...statuses].join(', '), String(describe(type).rpcCode)];
  });
  const inDocs = rowsOf(['errors.md'], /^[A-Z_]{5,}$/).map((cells) => cells.slice(0, 3));
  expect(inDocs.sort()).toEqual(inCode.sort());
});

test('the manual lists every flag, with its default', () => {
  const inCode = Object.entries(SETTINGS).map(([name, each]) => [
    flagOf(name),
    each.fallback || 'none',
    each.description,
  ]);
  const inDocs = rowsOf(readdirSync('docs'), /^--\w[\w-]*$/).filter(({ length }) => length === 3);
  expect(inDocs.sort()).toEqual(inCode.sort());
});

test('every link between pages leads to a page and a heading that exist', () => {
  const anchorsIn = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const pages = ['README.md', ...readdirSync('docs').map((name) => join('docs', name))];
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
      target: file ? join(dirname(page), file) : page,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(5);
  expect(
    links.filter(({ target, anchor }) => !existsSync(target) || (anchor && !anchorsIn(target).includes(anchor))),
  ).toEqual([]);
});
