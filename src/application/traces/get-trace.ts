import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { decode } from '../api/decode.js';
import { TraceId } from '../api/trace-routes.js';
import { fail, fromStore } from '../effects.js';
import type { Trace } from '../ports/trace-store.js';
import type { UseCase } from '../use-case.js';
import { readableScope, type ScopeNeeds } from './readable.js';
import { traceView, type NameNeeds } from './trace-views.js';

/** A caller may send one trace id with any number of requests. */
const MAX_SPANS = 1000;

/** In the order that they began. A tool call stands alone while its turn, which is traced when it ends, is not there. */
function withToolCalls(newestFirst: readonly Trace[]): Map<Trace, Trace[]> {
  const spans = newestFirst.toReversed().sort((a, b) => a.at - b.at);
  const turns = new Map<string | null, Trace>(
    spans.filter(({ kind }) => kind === 'inbound').map((turn) => [turn.spanId, turn]),
  );
  const turnOf = ({ kind, parentSpanId }: Trace) => (kind === 'tool' ? turns.get(parentSpanId) : undefined);
  const requests = new Map<Trace, Trace[]>(spans.filter((span) => !turnOf(span)).map((span) => [span, []]));
  for (const span of spans) {
    const turn = turnOf(span);
    if (turn) requests.get(turn)?.push(span);
  }
  return requests;
}

export const getTrace: UseCase<'getTrace', 'traces' | NameNeeds | ScopeNeeds> =
  (services) =>
  (caller, { params }) =>
    pipe(
      readableScope(services, caller, {}),
      TE.bindTo('scope'),
      TE.bind('traceId', () => TE.fromEither(decode(TraceId, params.traceId, 'the trace id'))),
      TE.bind('page', ({ scope, traceId }) =>
        fromStore(() => services.traces.list({ ...scope, traceId, limit: MAX_SPANS })),
      ),
      TE.flatMap(({ traceId, page }) => {
        if (!page?.items.length) return fail({ type: 'NotFound', what: 'trace' });
        const view = (trace: Trace) => traceView(services, caller, trace);
        return TE.right({
          traceId,
          requests: [...withToolCalls(page.items)].map(([span, tools]) => ({
            ...view(span),
            toolCalls: tools.map(view),
          })),
          isComplete: page.nextCursor === null,
        });
      }),
    );
