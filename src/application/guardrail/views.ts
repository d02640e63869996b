import { isLocal, URL_FIELD, type Guardrail } from '../../domain/guardrail/guardrail.js';
import { MASK, type Sealed } from '../../domain/secret.js';

/** A guardrail as the API takes it, with its secrets masked, so that it can be sent back as it is. */
export function shownGuardrail(guardrail: Guardrail) {
  if (isLocal(guardrail)) return guardrail;
  const { service, ...plain } = guardrail;
  return { ...plain, [URL_FIELD[plain.check]]: service.address.url, ...(service.key && { apiKey: MASK }) };
}

/** Callers learn which guardrails there are. A list of words may itself be what is to be kept quiet. */
export const guardrailOutline = ({ name, check, action }: Guardrail) => ({ name, check, action });

export const sealedIn = (guardrail: Guardrail): (Sealed | undefined)[] =>
  isLocal(guardrail) ? [] : [guardrail.service.address.query, guardrail.service.key?.value];
