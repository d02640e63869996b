import { expect, test } from 'vitest';
import { guardrail } from './screening.js';

const pii = await guardrail({ check: 'pii' });

const AS_TYPED = {
  'card-number': [
    '4111111111111111',
    '4111 1111 1111 1111',
    '4111-1111-1111-1111',
    '4111 - 1111 - 1111 - 1111',
    '4111.1111.1111.1111',
    '4111/1111/1111/1111',
    '4111\u00a01111\u202f1111\u20091111',
    '4111\u20131111\u20111111\u22121111',
    '4111\n1111\r\n1111\t1111',
    '４１１１\u3000１１１１\u3000１１１１\u3000１１１１',
    '٤١١١١١١١١١١١١١١١',
    '𝟒𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏',
    '41\u200b1111\u00ad1111\u20601111\ufeff11',
    '4 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1',
    '41111111 11111111',
    '3782 822463 10005',
    '3782 8224 6310 005',
    '3056 930902 5904',
    '5555555555554444',
    '2223003122003222',
    '6011 1111 1111 1117',
    '6205 5000 0000 0000 004',
  ],
  iban: [
    'DE89370400440532013000',
    'DE89 3704 0044 0532 0130 00',
    'gb82 west 1234 5698 7654 32',
    'FR14-2004-1010-0505-0001-3M02-606',
    'NO93\u00a08601\u00a01117\u00a0947',
    'ＮＬ９１ＡＢＮＡ０４１７１６４３００',
  ],
  email: [
    'ada@example.com',
    "Ada.O'Neil+news@mail.example.co.uk",
    'ａｄａ＠ｅｘａｍｐｌｅ．ｃｏｍ',
    'jose\u0301@correo.example',
    'ada%40example.com',
    'ada [at] example [dot] com',
    'ada@163.com',
    'ada@example.xn--p1ai',
    'иван@пример.рф',
  ],
  phone: [
    '+1 415 555 2671',
    '+14155552671',
    '+44 (0)20 7946 0958',
    '+49\u00a030\u00a0901820',
    '＋８１ ３ １２３４ ５６７８',
    '0044 20 7946 0958',
    '(415) 555-2671',
    '415.555.2671',
    '(415) 5552671',
    '415/555-2671',
    '+(44) 20 7946 0958',
    '1-800-555-0199',
    '020 7946 0958',
    '06 12 34 56 78',
    '(02) 9374 4000',
  ],
  'us-ssn': ['078-05-1120', '078 05 1120', '０７８－０５－１１２０'],
  'ip-address': ['203.0.113.7', '10.0.0.1', '2001:db8::8a2e:370:7334', 'fe80::1', '２０３．０．１１３．７'],
};

test.each(Object.entries(AS_TYPED).flatMap(([kind, texts]) => texts.map((text) => [kind, text])))(
  'finds and removes the %s %j, and nothing around it',
  (kind, text) => {
    expect(pii.redact(`Ünd ﬁrst: ${text}, then.`)).toBe(`Ünd ﬁrst: [redacted:${kind}], then.`);
    expect(pii.redact(text)).toBe(`[redacted:${kind}]`);
  },
);

test.each([
  ['4111 1111 1111 1111 123 12/29', '[redacted:card-number] 123 12/29'],
  ['in 2024 4111 1111 1111 1111', 'in 2024 [redacted:card-number]'],
  ['カードは4111111111111111です', 'カードは[redacted:card-number]です'],
  ['scan_4111111111111111.pdf', 'scan_[redacted:card-number].pdf'],
  ['{"a":"x\\n4111111111111111"}', '{"a":"x\\n[redacted:card-number]"}'],
  ['BE68 5390 0754 7034 from Ada', '[redacted:iban] from Ada'],
  ['+44 20 7946 0958 2024 was the year', '[redacted:phone] 2024 was the year'],
  ['call me on 4155552671', 'call me on [redacted:phone]'],
  ['my SSN is 078051120', 'my SSN is [redacted:us-ssn]'],
  ['at 203.0.113.7:8080.', 'at [redacted:ip-address]:8080.'],
  ['<ada@example.com>;bob@example.org.', '<[redacted:email]>;[redacted:email].'],
  ['1,415-555-2671,020 7946 0958,2', '1,[redacted:phone],[redacted:phone],2'],
  ['415-555-2671/415-555-2672', '[redacted:phone]/[redacted:phone]'],
  ['cell #4155552671 or Tel-415-555-2671', 'cell #[redacted:phone] or Tel-[redacted:phone]'],
  ['in case 415-555-2671, at the border 415-555-2672', 'in case [redacted:phone], at the border [redacted:phone]'],
  ['1 078-05-1120 078-05-1121 SSN-078-05-1122', '1 [redacted:us-ssn] [redacted:us-ssn] SSN-[redacted:us-ssn]'],
  ['карта №4111111111111111', 'карта №[redacted:card-number]'],
  ['?q=card+4111111111111111', '?q=card+[redacted:card-number]'],
  ['Server update: 203.0.113.7 is down', 'Server update: [redacted:ip-address] is down'],
  ['ada@example.com.json', '[redacted:email].json'],
  ['请发到ada@example.com谢谢', '请发到[redacted:email]谢谢'],
  ['{"a":"x\\nada@example.com"}', '{"a":"x\\n[redacted:email]"}'],
])('%j becomes %j', (text, redacted) => expect(pii.redact(text)).toBe(redacted));

test.each([
  '2024-01-15, 15/01/2024, 01.02.2024 10:30 and 2024-01-15T10:30:00+01:00',
  'from 30-01-2024 31-01-2024, or 01-02-2024 1030',
  'call me on 2024-01-15',
  'at 1705314600 or 1705314600000',
  'order 402-1234567-1234567, order #415-555-2671, invoice no. 078-05-1120 and PO-2024-000123',
  'order 4111111111111112',
  'tracking 1Z999AA10123456784 and 9400 1000 0000 0000 0000 00',
  'version 1.2.3.4, v10.0.0.1, 1.2.3, 1.2.3.4.5, Chrome/120.0.6099.109, upgraded from 2.4.1.7 to 2.4.1.9',
  '41111111-1111-1111-a111-111111111111 and 550e8400-e29b-41d4-a716-446655440000',
  'ISBN 978-3-16-148410-0, EAN 4006381333931',
  '0.4111111111111111, +0.12345678, $1,234,567.89 and 1 234 567 890',
  'DE89 3704 0044 0532 0130 01',
  '000-12-3456, 666-12-3456 and 078051120',
  'logo@2x.png, react@18.2.0, @ada and git@github.com:acme/app.git',
  'std::vector, x[1::2], 10:30:45, 00:1a:2b:3c:4d:5e and 256.1.1.1',
  'lodash@4.17.21.tgz, pkg@1.0.0-beta.rc, icon@2x.avif, getty@tty1.service and see you@5.pm',
  'iPhone sales hit 231 000 000, automobile exports 1 234 567, mobile users: 12500000, the cell count was 12000000',
  'className 123456789, social media reach of 123456789, and text: 20240115',
  'UTC+1 2024-01-15 10, ABC-415-555-2671, #415-555-2671, ABC-078-05-1120 and 1 234 567,89',
])('lets %j pass', (text) => expect(pii.found(text)).toEqual([]));

test('a key in a data part says what a bare number is, and only for its own value', () => {
  const data = { phoneNumber: 4155552671, ssn: '078051120', count: 4155552671, tel: ['4155552671'] };
  expect(pii.part({ data }).data).toEqual({
    phoneNumber: '[redacted:phone]',
    ssn: '[redacted:us-ssn]',
    count: 4155552671,
    tel: ['[redacted:phone]'],
  });
});

test('a key says nothing of what follows its object', () => {
  const data = [{ order: 1 }, '415-555-2671', { phone: '' }, 12345678];
  expect(pii.part({ data }).data).toEqual(data.with(1, '[redacted:phone]'));
});

test('looks only for the entities that are named, and takes no other for one of them', async () => {
  const { found } = await guardrail({ check: 'pii', entities: ['phone'] });
  expect(found('ada@example.com DE89 3704 0044 0532 0130 00, 4111 1111 1111 1111')).toEqual([]);
  expect(found('ada@example.com +1 415 555 2671')).toEqual(['phone']);
});
