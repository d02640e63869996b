import { afterAll, beforeAll, expect, test } from 'vitest';
import { commandLine } from '../../adapters/cli/harness.js';
import { startGateway } from '../../support/gateway.js';
import { startMockAgent } from '../../support/mock-agent.js';

let gateway, mock, cli;
beforeAll(async () => {
  [gateway, mock] = await Promise.all([startGateway(), startMockAgent()]);
  cli = commandLine(gateway.url, gateway.adminToken);
});
afterAll(() => Promise.all([gateway.stop(), mock.stop()]));

const add = (slug, more, options?) =>
  cli.json(`agent add --slug ${slug} --name ${slug} --card-url ${mock.cardUrl} ${more}`, options);

test('sets, tries, lists and removes guardrails', async () => {
  const input = `\ufeff${JSON.stringify([{ name: 'mail', check: 'pii', entities: ['email'], action: 'redact' }])}`;
  await add('shop', '--guardrails -', { input });
  await cli.ok('agent guardrail set shop names --check words --words-file -', {
    input: '\ufeffFalcon \r\n\r\nblue bird\r\n',
  });
  expect(await cli.ok('agent guardrail try shop ada@example.com')).toMatch(
    /^mail +redacted +email\n[^]*^\[redacted:email]$/m,
  );
  expect(await cli.fails('agent guardrail try shop --file -', { input: 'A blue bird' })).toContain('would be blocked');

  await cli.ok(`agent guardrail set shop own --check hook --url ${mock.origin}/hook --api-key-file -`, {
    input: 'key\n',
  });
  await cli.ok('agent guardrail remove shop names');
  expect(await cli.fails('agent edit shop --guardrails -', { input: '[{"apiKey":"s3"},]' })).toMatch(
    /^(?!.*s3).*at byte 17/,
  );
  expect(await cli.ok('agent guardrail list shop')).toMatch(
    /^NAME .*\nmail +pii +redact +entities=email\nown +hook +block .*apiKey=\*{4}\n$/,
  );
});

test('changes one rate limit at a time, and rolls back', async () => {
  await add('busy', '--agent-rate 600/m --agent-open-calls 5');
  expect((await cli.json('agent edit busy --agent-rate none --caller-rate 50/10s')).rateLimits).toEqual({
    perAgent: { openCalls: 5 },
    perCaller: { requests: 50, periodSeconds: 10 },
  });
  expect(await cli.fails('agent edit busy --caller-rate 50')).toContain('such as 600/m');
  expect(await cli.ok('agent rollback busy 1')).toBe('Rolled back busy, now at revision 4.\n');
  expect(await cli.ok('agent show busy')).toMatch(/^Rate limits +600\/60s in all, 5 open in all$/m);
});
