import { isLeft, right } from 'fp-ts/lib/Either.js';
import type { RpcRequest } from '../../domain/a2a/request-inspector.js';
import { sizeOf } from '../../domain/byte-queue.js';
import { Meter, NOTHING } from '../../domain/guardrail/finder.js';
import type { Guardrail } from '../../domain/guardrail/guardrail.js';
import { refusalIn, type Report, type Trouble } from '../../domain/guardrail/result.js';
import { screen, stepsToRead, type Brief, type Screening } from '../../domain/guardrail/screen.js';
import type { Spans } from '../../domain/guardrail/spans.js';
import type { SealedValues } from '../history/sealed-values.js';
import type { AskService, ScreeningThreads } from '../ports/screening.js';
import { Memo, type Soon } from '../projections/memo.js';
import type { Placed } from '../projections/prepared-agents.js';
import { consult } from './consult.js';
import { bufferOf } from './jobs.js';
import { prepareGuardrails, type PreparedGuardrails } from './prepare-guardrails.js';

/** At worst some 10 ms. What may need more goes to a thread. */
const STEPS_ON_THE_LOOP = 1_000_000;

/** A request to be screened. */
export interface Subject {
  readonly placed: Placed;
  readonly callerId: string;
  readonly request: RpcRequest;
  readonly body: Buffer[];
  readonly spans: Spans;
  readonly hops: string;
  readonly traceId: string;
  /** Asked for only if there is waiting to do, since a signal costs more than screening a short text. */
  readonly until?: { readonly signal: AbortSignal };
}

export interface Verdict {
  readonly reports: readonly Report[];
  /** The body to send instead, if anything was removed. */
  readonly redacted: Buffer | undefined;
}

type Outcome = Screening | Trouble | Promise<Screening | Trouble>;

const verdictOf = (reports: readonly Report[], { redacted }: Pick<Screening, 'redacted'>): Verdict => ({
  reports,
  redacted: redacted && bufferOf(redacted),
});

const allFailed = (guardrails: readonly Pick<Report, 'name' | 'action'>[], trouble: Trouble): Report[] =>
  guardrails.map(({ name, action }) => ({ name, action, ...trouble }));

/** A copy with memory of its own, which can be handed to a thread. */
function joined(chunks: readonly Buffer[]): Buffer {
  const whole = Buffer.allocUnsafeSlow(sizeOf(chunks));
  chunks.reduce((at, chunk) => at + chunk.copy(whole, at), 0);
  return whole;
}

/** Runs an agent's guardrails: its own checks first, and then, on what they let by, its hooks and judges. */
export class Screener {
  readonly #prepared: Memo<readonly Guardrail[], PreparedGuardrails>;

  constructor(
    sealed: SealedValues,
    private readonly threads: ScreeningThreads,
    private readonly ask: AskService,
  ) {
    this.#prepared = new Memo(
      (guardrails) => guardrails,
      (guardrails) => prepareGuardrails(sealed, guardrails),
    );
  }

  screen(subject: Subject): Soon<Verdict> {
    const prepared = this.#prepared.get(subject.placed.agent.guardrails);
    if (prepared instanceof Promise) return prepared.then((ready) => (isLeft(ready) ? ready : this.screen(subject)));
    if (isLeft(prepared)) return prepared;

    const guardrails = prepared.right;
    const own = this.#run(guardrails, subject, { wantsExcerpt: guardrails.remote.length > 0, quoted: NOTHING });
    if (own instanceof Promise || 'problem' in own || own.excerpt) {
      return this.#goOn(guardrails, subject, own).then(right);
    }
    return right(verdictOf(own.reports, own));
  }

  async #goOn(guardrails: PreparedGuardrails, subject: Subject, running: Outcome): Promise<Verdict> {
    const own = await running;
    if ('problem' in own) return { reports: allFailed(subject.placed.agent.guardrails, own), redacted: undefined };
    const excerpt = own.excerpt && bufferOf(own.excerpt);
    if (!excerpt || refusalIn(own.reports)) return verdictOf(own.reports, own);

    const answers = await Promise.all(guardrails.remote.map((each) => consult(this.ask, each, subject, excerpt)));
    const opinions = answers.filter((opinion) => opinion !== undefined);
    const reports = [...own.reports, ...opinions];
    const quoted = opinions.flatMap(({ name, action, quotes }) => (quotes ? { name, action, quotes } : []));
    if (quoted.length === 0 || refusalIn(reports)) return verdictOf(reports, own);

    const again = await this.#run(guardrails, subject, { wantsExcerpt: false, quoted });
    if (!('problem' in again)) return verdictOf(reports, again);
    return verdictOf([...own.reports, ...opinions.filter(({ quotes }) => !quotes), ...allFailed(quoted, again)], own);
  }

  #run({ id, local, rules }: PreparedGuardrails, subject: Subject, brief: Brief): Outcome {
    const { body, placed, callerId } = subject;
    const [spans, method] = [subject.spans.list, subject.request.method];
    const meter = new Meter(STEPS_ON_THE_LOOP);
    if (meter.affords(stepsToRead(rules, sizeOf(body), spans))) {
      const whole = (body.length === 1 && body[0]) || Buffer.concat(body);
      const screening = screen(rules, { body: whole, spans, method }, brief, meter);
      if (!meter.isSpent) return screening;
    }
    const job = { id, guardrails: local, body: joined(body), spans: new Float64Array(spans), method, ...brief };
    return this.threads.run('screen', job, [callerId, placed.agent.id], subject.until?.signal);
  }
}
