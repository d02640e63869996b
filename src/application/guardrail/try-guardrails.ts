import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { RequestInspector } from '../../domain/a2a/request-inspector.js';
import { refusalIn, resultOf, troubleIn } from '../../domain/guardrail/result.js';
import { Spans } from '../../domain/guardrail/spans.js';
import { awaiting } from '../projections/memo.js';
import { locate } from '../remote-agent/locate.js';
import type { UseCase } from '../use-case.js';

const requestWith = (text: string) => ({
  jsonrpc: '2.0',
  id: 1,
  method: 'SendMessage',
  params: { message: { messageId: 'try', role: 'ROLE_USER', parts: [{ text }] as const } },
});

const textIn = (body: Buffer): string =>
  (JSON.parse(body.toString()) as ReturnType<typeof requestWith>).params.message.parts[0].text;

/** The text goes the way of a real message, as far as the point where credentials would be fetched. */
export const tryGuardrails: UseCase<'tryGuardrails', 'journals' | 'screener' | 'limits' | 'keys'> =
  ({ journals, screener, limits, keys }) =>
  (caller, { params, body: { text } }) => {
    const bytes = Buffer.from(JSON.stringify(requestWith(text)));
    const [inspector, spans] = [new RequestInspector(limits), new Spans()];
    inspector.tap(spans);
    inspector.write(bytes);
    const sender = { callerId: caller.actor.id, hops: keys.installationId, traceId: caller.traceId };

    return pipe(
      locate(journals, caller, params),
      TE.bindTo('placed'),
      TE.bind('request', () => TE.fromEither(inspector.end())),
      TE.flatMap((found) => awaiting(() => screener.screen({ ...found, ...sender, body: [bytes], spans }))),
      TE.map(({ reports, redacted }) => {
        const isBlocked = refusalIn(reports) !== undefined;
        return {
          outcome: isBlocked ? 'blocked' : redacted ? 'redacted' : 'passed',
          results: reports.map(resultOf),
          problems: reports.flatMap((report) => troubleIn(report) ?? []),
          redactedText: redacted && !isBlocked ? textIn(redacted) : null,
        };
      }),
    );
  };
