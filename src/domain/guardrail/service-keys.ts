import { left, right, type Either } from 'fp-ts/lib/Either.js';
import { mayKnow, type Editor } from '../credentials/approval.js';
import type { Failure } from '../failure.js';
import { originOf } from '../network/address.js';
import { isRemote, serviceNamed, type Guardrail } from './guardrail.js';

/** Whoever moves a hook or judge can read the key that goes with it, so they must know it already. */
export function mayKeepKeys(
  editor: Editor,
  before: readonly Guardrail[],
  after: readonly Guardrail[],
): Either<Failure, void> {
  for (const { name, service } of after.filter(isRemote)) {
    const [stored, destination] = [serviceNamed(before, name), originOf(service.address)];
    const isKept = stored?.key !== undefined && stored.key.value.id === service.key?.value.id;
    if (isKept && destination !== originOf(stored.address) && !mayKnow(editor, stored.key.setBy)) {
      return left({ type: 'SecretWouldMove', guardrail: name, destination });
    }
  }
  return right(undefined);
}
