import type { CredentialFailure } from '../../domain/credentials/failures.js';
import type { ErrorTable } from './error-table.js';

const ASK = 'ask whoever set it or someone with Secrets.Send to make the change.';

function wouldMove(f: Extract<CredentialFailure, { type: 'SecretWouldMove' }>): string {
  if ('asset' in f)
    return `This would send the asset ${f.asset} to ${f.destination}, and you did not set its value. Use an asset of your own, or ${ASK}`;
  if ('connection' in f)
    return `This would send the tokens of a shared connection to ${f.destination}. Do without it, or ${ASK}`;
  const secret =
    'header' in f
      ? `value of the header ${f.header}`
      : 'guardrail' in f
        ? `apiKey of the guardrail "${f.guardrail}"`
        : `client secret or token URL's query of ${f.clientSecretOf}, under new terms,`;
  return `This would send the stored ${secret} to ${f.destination}. Give the value again, or ${ASK}`;
}

export const CREDENTIAL_ERRORS: ErrorTable<CredentialFailure> = {
  SecretLost: [
    502,
    'A secret that this needs was sealed under a master key that is lost. An editor must enter it again.',
  ],
  SecretWouldMove: [403, wouldMove],
  SecretNotApproved: [
    502,
    (f) =>
      `${'asset' in f ? `The asset ${f.asset}` : 'The connection'} holds a secret that whoever chose the agent's address ` +
      'did not supply. The person who did, or someone with Secrets.Send, can edit the agent with approveSecrets.',
  ],
  ApprovalIncomplete: [
    409,
    (f) =>
      `The agent's secrets would go to ${f.destinations.join(',')}. If you trust all of that, give it as approveSecrets.`,
  ],
  AssetForbidden: [
    403,
    (f) =>
      `The agent's headers use the asset ${f.asset}, which needs the permission Assets.View. Ask an administrator for it.`,
  ],
  AssetUnavailable: [
    502,
    (f) => `The asset ${f.asset} cannot be used: ${f.problem}. An editor must mend it, or the agent's header.`,
  ],
  ConnectionUnavailable: [
    502,
    (f) => `The connection gives no token: ${f.problem}. Whoever manages it must mend or replace it.`,
  ],
  ConnectionNeedsAuthorization: [
    502,
    'The connection must be authorized. Whoever manages it can run "gatehouse connection authorize".',
  ],
  ConnectionIsPersonal: [
    403,
    "People attach connections only to themselves, and an agent's default connection must be a shared one.",
  ],
  AuthorizationInvalid: [
    400,
    'The authorization link or its proof is unknown, expired, used already, or was asked for by someone else. Ask for a new link.',
  ],
};
