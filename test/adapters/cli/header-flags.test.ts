import { expect, it } from 'vitest';
import { editedHeaders, linesOf, parseHeaders } from '../../../src/adapters/cli/commands/header-flags.js';

const read = (file) => parseHeaders(linesOf(file));

it.each(['\n', '\r\n', '\r'])('reads a header file whose lines end in %j', (end) => {
  expect(read(['# keys', '', ' Authorization : Bearer a:b ', 'X-Team:blue', ''].join(end))).toEqual([
    { name: 'Authorization', value: 'Bearer a:b' },
    { name: 'X-Team', value: 'blue' },
  ]);
});

it.each([
  ['X-Key=s3cret', /^Line 2 of --header-file has no colon/],
  ['Bearer s3cret:x', /^Line 2 of --header-file has a name that is not/],
  ['X-Key:“s3cret”', /^Line 2 of --header-file has .* outside printable ASCII/],
  ['x-team:s3cret', /^Line 2 of --header-file repeats x-team/],
  ['X-Key:', /^Line 2 of --header-file has an empty value/],
  ['Authorization:Bearer ', /^Line 2 of --header-file has a scheme and no credential/],
])('refuses the line %j by its number, without repeating it', (line, message) => {
  const reading = () => read(`X-Team:blue\n${line}`);
  expect(reading).toThrow(message);
  expect(reading).not.toThrow('s3cret');
});

it('refuses a file with no headers in it', () => {
  expect(() => read('\n# nothing\n')).toThrow('holds no headers');
});

it('edits a list by name in any case, and sends no value for those it keeps', () => {
  const current = ['A', 'B', 'C'].map((name) => ({ name, value: '****' }));
  expect(editedHeaders(current, read('b:new\nD:added'), ['c'])).toEqual([
    { name: 'A' },
    { name: 'b', value: 'new' },
    { name: 'D', value: 'added' },
  ]);
  expect(() => editedHeaders(current, [], ['E'])).toThrow('It has A, B, C.');
});
