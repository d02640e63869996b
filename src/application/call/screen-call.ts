import { isLeft } from 'fp-ts/lib/Either.js';
import { refusalIn, resultOf, troubleIn } from '../../domain/guardrail/result.js';
import type { Screener, Subject } from '../guardrail/screener.js';
import type { Delivery } from './delivery.js';

/** Goes on with the body that may be sent, unless a guardrail ends the call. The trace says which of them fired. */
export function screenCall(screener: Screener, delivery: Delivery, subject: Subject, then: (body: Buffer[]) => void) {
  delivery.when(screener.screen(subject), (verdict) => {
    if (isLeft(verdict)) return delivery.fail(verdict.left);
    const { reports, redacted } = verdict.right;
    delivery.trace.guardrails = reports.map(resultOf);
    for (const report of reports) delivery.trace.detail ??= troubleIn(report) ?? null;

    const refusal = refusalIn(reports);
    if (refusal) delivery.fail(refusal);
    else if (!redacted) then(subject.body);
    else if (delivery.reserve(redacted.length)) then([redacted]);
  });
}
