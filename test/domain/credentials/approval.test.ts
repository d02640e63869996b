import { expect, test } from 'vitest';
import { approvalFor, approve, covers } from '../../../src/domain/credentials/approval.js';

const [HOME, ELSEWHERE] = ['https://home.example', 'https://elsewhere.example'];
const KEY = [{ asset: 'Key' }];
const editor = (id, keeper) => ({ id, maySend: () => id === 'administrator', keeperOf: () => keeper });
const adas = approve(editor('ada', 'ada'), KEY, [HOME]).right;

test("an approval without Secrets.Send covers only the approver's own values", () => {
  expect(['ada', 'bob', undefined].map((keeper) => covers(adas[0], keeper))).toEqual([true, false, false]);
});

test('an approval covers no other destination', () => {
  expect(covers(approvalFor(adas, ELSEWHERE), 'ada')).toBe(false);
});

test.each(['bob', undefined])('a secret that %s supplied is approved only with Secrets.Send', (keeper) => {
  expect(approve(editor('ada', keeper), KEY, [HOME]).left).toEqual({
    type: 'SecretWouldMove',
    asset: 'Key',
    destination: HOME,
  });
  expect(covers(approve(editor('administrator', keeper), KEY, [HOME]).right[0], keeper)).toBe(true);
});

test('an administrator who adds a destination does not vouch for the one that was there', () => {
  const approvals = approve(editor('administrator', 'bob'), KEY, [HOME, ELSEWHERE], adas).right;
  expect([HOME, ELSEWHERE].map((each) => covers(approvalFor(approvals, each), 'bob'))).toEqual([false, true]);
});

test('the approval of a destination that is given up goes with it', () => {
  expect(approve(editor('ada', 'ada'), KEY, [ELSEWHERE], adas).right).toMatchObject([{ destination: ELSEWHERE }]);
});
