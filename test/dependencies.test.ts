import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const read = (path) => readFileSync(path, 'utf8');
const { dependencies, devDependencies, optionalDependencies, scripts } = JSON.parse(read('package.json'));
const manifestOf = (name) => JSON.parse(read(join('node_modules', name, 'package.json')));

const filesIn = (...folders) =>
  folders.flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)));

function packagesImportedBy(files) {
  const imported = files
    .filter((file) => /\.[cm]?[jt]sx?$/.test(file))
    .flatMap((file) => ts.preProcessFile(read(file), true, true).importedFiles.map(({ fileName }) => fileName))
    .filter((path) => !/^[.#]/.test(path) && !isBuiltin(path));
  return new Set(imported.map((path) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]));
}

test('the dependencies are exactly the packages that the built code imports', () => {
  const built = filesIn('dist').filter((file) => !file.startsWith(join('dist', 'console')));
  expect([...packagesImportedBy(built)].sort()).toEqual(Object.keys(dependencies).sort());
});

test('each optional dependency is one that another loads if it is there', () => {
  const wanted = Object.keys(dependencies).flatMap((name) => Object.keys(manifestOf(name).peerDependencies ?? {}));
  expect(wanted).toEqual(expect.arrayContaining(Object.keys(optionalDependencies)));
});

test('each development dependency is imported, is run by a script, or has the types of one that is imported', () => {
  const imported = packagesImportedBy([...filesIn('src', 'test', 'bench', 'scripts'), ...readdirSync('.')]).add('node');
  const commands = Object.values(scripts).flatMap((line) => line.split(' '));
  const isUsed = (name) =>
    imported.has(name.replace('@types/', '')) ||
    [name, ...Object.keys(manifestOf(name).bin ?? {})].some((bin) => commands.includes(bin));
  expect(Object.keys(devDependencies).filter((name) => !isUsed(name))).toEqual([]);
});
