import { approvalFor, covers, type Approval, type SecretRef } from '../../domain/credentials/approval.js';
import { isRemote, URL_FIELD } from '../../domain/guardrail/guardrail.js';
import type { FolderKey, IdentityId } from '../../domain/names.js';
import { credentialDestinations, type RemoteAgent } from '../../domain/remote-agent/remote-agent.js';
import { describeFailure } from '../api/errors.js';
import type { SealedValues } from '../history/sealed-values.js';
import type { Placed } from '../projections/prepared-agents.js';
import type { Services } from '../services.js';
import { assetStoreOf } from './asset-reader.js';
import { keeperIn, type EditorNeeds } from './editor.js';

export type WarningNeeds = EditorNeeds | 'sealed';

/** Names each of an agent's own secrets that went with a lost master key. */
export function lostSecretsOf(sealed: SealedValues, agent: RemoteAgent): string[] {
  const { headers, cardUrl, endpointUrl, card, guardrails } = agent;
  const secrets = [
    ...headers.map(({ name, value }) => [`the value of the header ${name}`, value] as const),
    ['the query of agentCardUrl', cardUrl?.query] as const,
    ['the query of endpointUrl', endpointUrl?.query] as const,
    ...(endpointUrl ? [] : card.endpoints).map(
      ({ address }) => ['the card, whose endpoint has a query', address.query] as const,
    ),
    ...guardrails
      .filter(isRemote)
      .flatMap(({ name, check, service }) => [
        [`the apiKey of the guardrail "${name}"`, service.key?.value] as const,
        [`the query of the ${URL_FIELD[check]} of the guardrail "${name}"`, service.address.query] as const,
      ]),
  ];
  return [...new Set(secrets.flatMap(([what, value]) => (value && sealed.isLost(value) ? what : [])))];
}

export const isApproved = (agent: RemoteAgent, approvals: readonly Approval[], keeper: IdentityId | undefined) =>
  credentialDestinations(agent).every((destination) => covers(approvalFor(approvals, destination), keeper));

function whyMissing(services: Pick<Services, WarningNeeds>, folderKey: FolderKey, secret: SecretRef): string | false {
  const { credentialIndex, externalStores } = services;
  if ('connection' in secret) {
    const { connection: id } = secret;
    return !credentialIndex.connection(id) && `Calls fail with the default connection: ${credentialIndex.whyGone(id)}.`;
  }
  const isMissing = !assetStoreOf(externalStores, folderKey) && !keeperIn(services, folderKey, secret);
  return isMissing && `A header refers to the asset ${secret.asset}, which the folder does not have.`;
}

/** What an editor should know of an agent's credentials before a caller finds it out. */
export function credentialWarnings(services: Pick<Services, WarningNeeds>, { folderKey, agent }: Placed): string[] {
  const { headers, connection } = agent;
  const references = [
    ...headers.flatMap(({ references, approvals = [] }) =>
      (references?.assets ?? []).map((asset) => [{ asset }, approvals] as const),
    ),
    ...(connection ? [[{ connection: connection.id }, connection.approvals] as const] : []),
  ];
  const warningOf = ([secret, approvals]: (typeof references)[number]) =>
    whyMissing(services, folderKey, secret) ||
    (isApproved(agent, approvals, keeperIn(services, folderKey, secret))
      ? []
      : describeFailure({ type: 'SecretNotApproved', ...secret }).message);
  return [
    ...lostSecretsOf(services.sealed, agent).map((what) => `The master key was lost. Enter again ${what}.`),
    ...new Set(references.flatMap(warningOf)),
  ];
}
