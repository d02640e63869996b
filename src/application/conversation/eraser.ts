import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { completeErasure, type ErasureOrder } from '../../domain/conversation/erasures.js';
import type { DeploymentId } from '../../domain/names.js';
import { detailOf } from '../api/errors.js';
import { secretsOfDeployment } from '../deployment/locate.js';
import { instantOf, type Attempt } from '../effects.js';
import type { Author } from '../history/stream.js';
import type { Services } from '../services.js';
import { newTraceId } from '../traces/trace-context.js';
import { eraseAll, eraseThese, type ErasingNeeds } from './erase.js';

const SWEEP_MS = 60_000;

const asOperator = (): Author => ({ actor: { kind: 'operator', name: 'eraser' }, traceId: newTraceId() });

/** Sees to it that what is to be erased goes, also after a crash: by order, with its deployment, or for its age. */
export class Eraser {
  #isClosed = false;
  #timer: NodeJS.Timeout | undefined;
  #sweeping: Promise<unknown> = Promise.resolve();
  readonly #tenants = new Set<string>();
  /** Every deployment that may still have conversations, with its folder. */
  readonly #deployments = new Map<DeploymentId, string>();
  readonly #removed = new Set<DeploymentId>();
  readonly #swept = new Set<DeploymentId>();
  readonly #underWay = new Map<string, ReturnType<Attempt<number>>>();

  constructor(
    private readonly services: Pick<Services, ErasingNeeds | 'journals' | 'directory' | 'now' | 'log'>,
    private readonly retentionMs: number | undefined,
  ) {
    services.journals.erasures.subscribe(({ key }) => this.#tenants.add(key));
    services.journals.deployments.subscribe(({ key, event }) => {
      if (event.type === 'AgentDeployed') this.#deployments.set(event.subject, key);
      if (event.type !== 'DeploymentRemoved') return;
      this.#removed.add(event.subject);
      if (this.#timer) this.#sweepSoon();
    });
  }

  /** It goes on by itself, beginning with what an earlier run left undone. */
  start(): void {
    this.#timer = setInterval(
      () => this.#sweepSoon(),
      Math.min(SWEEP_MS, Math.max(this.retentionMs ?? SWEEP_MS, 1000)),
    ).unref();
    this.#sweepSoon();
  }

  /** Resolves to how many conversations it took. */
  carryOut(tenantId: string, order: ErasureOrder, traceId = newTraceId()): Attempt<number> {
    const author = { actor: order.by, traceId };
    const { of } = order;
    const erasing =
      'taskId' in of
        ? eraseThese(this.services, [of.taskId], { author, reason: 'ordered' })
        : this.#eraseFor(tenantId, { id: of.identityId, startedBy: Date.parse(order.at) }, author);
    const whole = TE.tap(erasing, () =>
      this.services.journals.erasures.execute(tenantId, author, completeErasure(order)),
    );
    return () => {
      const work = this.#underWay.get(order.id) ?? whole().finally(() => this.#underWay.delete(order.id));
      this.#underWay.set(order.id, work);
      return work;
    };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#timer);
    await Promise.all([this.#sweeping, ...this.#underWay.values()]);
  }

  #eraseFor(tenantId: string, owner: { id: string; startedBy: number }, author: Author): Attempt<number> {
    return pipe(
      [...this.#deployments].filter(([, folderKey]) => this.services.directory.tenantOf(folderKey)?.id === tenantId),
      TE.traverseSeqArray(([deploymentId]) => this.#eraseAll({ deploymentId, owner }, { author, reason: 'ordered' })),
      TE.map((counts) => counts.reduce((sum, count) => sum + count, 0)),
    );
  }

  #eraseAll(doomed: Parameters<typeof eraseAll>[1], cause: Parameters<typeof eraseAll>[2]): Attempt<number> {
    return eraseAll(this.services, doomed, cause, () => this.#isClosed);
  }

  /** A message that was let in just before a removal can land after the first sweep, so only an empty one is the last. */
  #eraseRemoved(): Attempt<unknown> {
    const removed = [...this.#removed];
    const sweep = (deploymentId: DeploymentId) =>
      TE.map((count: number) => {
        if (count === 0 && this.#swept.has(deploymentId))
          for (const each of [this.#removed, this.#swept, this.#deployments]) each.delete(deploymentId);
        else this.#swept.add(deploymentId);
      })(this.#eraseAll({ deploymentId }, { author: asOperator(), reason: 'deployment removed' }));
    return TE.flatMap(this.services.sealed.erase(removed.map(secretsOfDeployment)), () =>
      TE.traverseSeqArray(sweep)(removed),
    );
  }

  #sweepSoon(): void {
    this.#sweeping = this.#sweeping.then(async () => {
      const { journals, now, log } = this.services;
      // Without a retention, this finds only those whose erasure was cut short.
      const updatedBefore = Math.max(1, now() - (this.retentionMs ?? Infinity));
      const jobs: Attempt<unknown>[] = [
        ...[...this.#tenants].flatMap((id) =>
          [...journals.erasures.state(id).values()].map((order) => this.carryOut(id, order)),
        ),
        this.#eraseRemoved(),
        this.#eraseAll(
          { updatedBefore },
          { author: asOperator(), reason: 'retention', idleSince: instantOf(updatedBefore) },
        ),
      ];
      for (const job of jobs) {
        const outcome = this.#isClosed ? undefined : await job();
        if (outcome && E.isLeft(outcome) && !this.#isClosed)
          log.error({ cause: detailOf(outcome.left) }, 'An erasure is not finished, and will be tried again');
      }
    });
  }
}
