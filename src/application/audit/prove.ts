import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { invalidInput } from '../../domain/failure.js';
import { CHECKPOINT_TAG } from '../api/proof-routes.js';
import { fail, fromStore } from '../effects.js';
import type { Directory, Principal } from '../projections/directory.js';
import type { UseCase } from '../use-case.js';
import { auditedBy, managesInstallation, NO_AUDITOR } from './auditors.js';
import { checkpointsIn } from './checkpoint.js';
import { pemOf } from './signatures.js';
import { verdictView } from './verify.js';

/** The log is one for all tenants, so whoever audits any part of it needs the whole to hold. */
const mayProve = (caller: Principal): boolean => managesInstallation(caller) || auditedBy(caller).length > 0;

const ELSEWHERE = "An event outside what you audit is missing or has been altered. The server's log says which";

/** A finding names streams by the ids of their tenants and folders, which the caller may not be meant to know of. */
function mayRead(directory: Directory, caller: Principal, finding: string): boolean {
  const audited = auditedBy(caller);
  const isAudited = (key: string) =>
    audited === 'tenant' ? directory.tenantOf(key) === caller.tenant : audited.some((each) => each === key);
  return (
    managesInstallation(caller) || (finding.match(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g) ?? []).every(isAudited)
  );
}

export const verifyHistory: UseCase<'verifyHistory', 'verifier' | 'directory' | 'log'> =
  ({ verifier, directory, log }) =>
  (caller, { body: { checkpoints = [] } }) => {
    if (!mayProve(caller)) return fail(NO_AUDITOR);
    const found = checkpoints.map((text) => checkpointsIn(text)[0]);
    const witnesses = found.filter((each) => each !== undefined);
    if (witnesses.length < found.length) {
      const place = found.indexOf(undefined);
      return fail(invalidInput(`checkpoints[${place}] must be eight words, of which the first is ${CHECKPOINT_TAG}`));
    }
    return pipe(
      fromStore(() => verifier.verify(witnesses)),
      TE.map((verdict) => {
        const { problem, caveats, ...view } = verdictView(verdict, witnesses);
        if (problem !== null) log.error({ traceId: caller.traceId, cause: problem }, 'A verification found a fault');
        return {
          ...view,
          problem: problem === null || mayRead(directory, caller, problem) ? problem : ELSEWHERE,
          caveats: caveats.map((each) => (mayRead(directory, caller, each) ? each : each.replace(/: .*/s, '.'))),
        };
      }),
    );
  };

export const getCheckpoint: UseCase<'getCheckpoint', 'follower'> =
  ({ follower }) =>
  (caller) =>
    mayProve(caller)
      ? TE.flatMap(follower.catchUp({ sign: true }), () => {
          const [signed] = checkpointsIn(follower.checkpoint ?? '');
          if (!signed) throw new Error('The follower signed no checkpoint');
          return TE.right({ checkpoint: signed.text, at: signed.at, events: signed.events, hash: signed.hash });
        })
      : fail(NO_AUDITOR);

export const getPublicKey: UseCase<'getPublicKey', 'keys'> =
  ({ keys }) =>
  () => {
    const [publicKey = '', ...earlierKeys] = keys.publicKeys.map(pemOf).reverse();
    return TE.right({ installationId: keys.installationId, publicKey, earlierKeys });
  };
