import { RequestInspector } from '../../../src/domain/a2a/request-inspector.js';
import { Meter } from '../../../src/domain/guardrail/finder.js';
import { readGuardrails } from '../../../src/domain/guardrail/read-guardrails.js';
import { compile } from '../../../src/domain/guardrail/rules.js';
import { screen } from '../../../src/domain/guardrail/screen.js';
import { Spans } from '../../../src/domain/guardrail/spans.js';
import { sendMessage } from '../../support/a2a.js';
import { cutUp, JSON_LIMITS } from '../../support/json-spellings.js';

export const CARD = '4111 1111 1111 1111';
export const base64 = (text, encoding = 'utf8') => Buffer.from(text, encoding).toString('base64');
export const withParts = (...parts) => sendMessage('1.0', { parts });

/** One guardrail, and ways to put a request or a text to it. */
export async function guardrail(options) {
  const rules = await compile(readGuardrails([{ name: 'test', action: 'redact', ...options }]).right);
  const run = (request, { places = [0], meter = new Meter(Infinity) } = {}) => {
    const body = Buffer.from(typeof request === 'string' ? request : JSON.stringify(request));
    const [inspector, spans] = [new RequestInspector(JSON_LIMITS), new Spans()];
    inspector.tap(spans);
    for (const chunk of cutUp(body, places)) inspector.write(chunk);
    const { method } = inspector.end().right;
    const outcome = screen(rules, { body, spans: spans.list, method }, { wantsExcerpt: false, quoted: [] }, meter);
    const sent = new TextDecoder().decode(outcome.redacted ?? body);
    return { ...outcome, found: outcome.reports?.[0]?.found ?? [], sent, json: JSON.parse(sent) };
  };
  const part = (given) => run(withParts(given)).json.params.message.parts[0];
  return { run, part, found: (text) => run(withParts({ text })).found, redact: (text) => part({ text }).text };
}
