import { isLeft } from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { ModelRuntime } from '../../domain/deployment/deployment.js';
import { Secret } from '../../domain/secret.js';
import { headerOf } from '../call/headers.js';
import { openAddress } from '../credentials/new-values.js';
import type { Attempt } from '../effects.js';
import type { SealedValues } from '../history/sealed-values.js';
import type { ModelEndpoint, TurnFault, TurnRequest } from '../ports/agent-runtime.js';
import type { Audience } from './audience.js';
import { faultOf } from './faults.js';

export const openEndpoint = (
  sealed: SealedValues,
  { baseUrl, apiKey, model, instructions }: ModelRuntime,
): Attempt<ModelEndpoint> =>
  pipe(
    TE.of({ model, instructions }),
    TE.bind('baseUrl', () => openAddress(sealed, baseUrl)),
    TE.bind('apiKey', (): Attempt<Secret | undefined> => (apiKey ? sealed.open(apiKey.value) : TE.right(undefined))),
  );

/** Has the deployment's runtime answer. The caller's token goes only to one that is the operator's own. */
export async function runRuntime(
  { services, deployment, visit }: Audience,
  turn: TurnRequest,
): Promise<TurnFault | undefined> {
  const { runtime } = deployment;
  if (runtime.kind === 'echo') return services.runtimes.echo(turn);
  if (runtime.kind === 'openai') {
    const endpoint = await services.modelEndpoints.get(runtime);
    return isLeft(endpoint) ? faultOf(endpoint.left) : services.runtimes.openai(endpoint.right)(turn);
  }
  const trusted = services.runtimes[runtime.kind].get(runtime.name);
  if (!trusted) return { problem: `the server no longer defines the ${runtime.kind} that runs this agent` };
  return trusted(turn, new Secret(headerOf(visit.headers, 'authorization')?.replace(/^bearer +/i, '') ?? ''));
}
