import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { originOf } from '../../domain/network/address.js';
import { mayUseRelay, refuseRelay } from '../../domain/relay/relay.js';
import { credentialOrigins, endpointsOf } from '../../domain/remote-agent/remote-agent.js';
import type { TestStep } from '../api/diagnosis-routes.js';
import { describeFailure } from '../api/errors.js';
import type { Credential } from '../credentials/credential-supply.js';
import { inDetail } from '../credentials/in-detail.js';
import { recipientOf } from '../credentials/recipient.js';
import { DIAL_STEPS, type DialFindings, type Finding } from '../ports/path-probe.js';
import { awaiting } from '../projections/memo.js';
import { timeoutsOf, type Placed } from '../projections/prepared-agents.js';
import { locate } from '../remote-agent/locate.js';
import type { Services } from '../services.js';
import type { Caller, UseCase } from '../use-case.js';
import { askForNoTask, MAX_STEP_MS, type AskNeeds } from './ask-agent.js';
import { cardStep, type CardNeeds } from './card-step.js';
import { failed, versionStep } from './version-step.js';

type Needs = AskNeeds | CardNeeds | 'pathProbe' | 'journals';
type Findings = Partial<Record<TestStep['step'], Finding>>;

const SOURCES: Record<Credential['source'], readonly [what: string, fix: string]> = {
  'own-connection': ['a token from your own connection', "Check your connection's scope, or authorize it again."],
  'default-connection': ['a token from the default connection', "Check the connection's client and scope."],
  assets: ['headers with the values of assets', "Check the headers' names, and the assets' values."],
  headers: ['the configured headers', "Check the headers' names, and enter their values again."],
  none: ['no credential', 'Give the agent a header or a connection.'],
};

const NOT_REACHED: Finding = { outcome: 'skipped', detail: 'An earlier step failed.' };
const PASTED: Finding = { outcome: 'skipped', detail: 'The card was pasted, so there is none to fetch.' };

const hasCardAt = ({ agent }: Placed, origin: string) => agent.cardUrl !== null && originOf(agent.cardUrl) === origin;

/** The steps that send something, to an origin that can be dialled. */
async function converse(services: Pick<Services, Needs>, caller: Caller, placed: Placed, origin: string) {
  const { credentials, prepared, sealed } = services;
  const supplied = await pipe(
    // Dialling takes time, in which the caller may have lost the right to use these credentials.
    TE.fromEither(caller.isStillAllowed?.() ?? E.right(undefined)),
    TE.flatMapEither(() => credentials.choose(caller, recipientOf(placed, origin, sealed))),
    TE.flatMap((choice) => awaiting(() => credentials.obtain(choice))),
    TE.bindTo('credential'),
    TE.bind('routes', () => awaiting(() => prepared.routes.get(placed))),
    TE.tapEither(() => mayUseRelay(placed.tenant.relays, placed.agent.relayId, placed.folderKey)),
  )();
  if (E.isLeft(supplied)) {
    const { code, message } = describeFailure(inDetail(supplied.left));
    return { credential: failed(`The credential could not be obtained (${code}).`, message) };
  }

  const { credential, routes } = supplied.right;
  const [what, fix] = SOURCES[credential.source];
  const findings: Findings = { credential: { outcome: 'passed', detail: `Your requests carry ${what}.` } };
  if (hasCardAt(placed, origin)) findings.card = await cardStep(services, caller, placed);
  for (const route of routes.filter((each) => each.origin === origin)) {
    const found = await versionStep(route.version, (words) => askForNoTask(services, caller, route, credential, words));
    if ('rejectedWith' in found) {
      if (found.rejectedWith === 401) credential.token?.wasRejected();
      const detail = `The agent answered HTTP ${found.rejectedWith} to a request with ${what}.`;
      return { ...findings, credential: failed(detail, fix) };
    }
    findings[`version ${route.version}`] = found;
  }
  return findings;
}

async function dial(services: Pick<Services, Needs>, placed: Placed, origin: string): Promise<DialFindings> {
  const { tenant, folderKey, agent } = placed;
  const refusal = refuseRelay(tenant.relays, agent.relayId, folderKey);
  if (refusal) return { relay: failed('The folder may not use the relay.', describeFailure(refusal).message) };
  const timeouts = timeoutsOf(agent, services.limits);
  return services.pathProbe.probe({
    tenant: tenant.path,
    origin,
    relayId: agent.relayId,
    timeouts: { ...timeouts, connectMs: Math.min(timeouts.connectMs, MAX_STEP_MS) },
  });
}

async function walkTo(services: Pick<Services, Needs>, caller: Caller, placed: Placed, origin: string) {
  const dialled = await dial(services, placed, origin);
  const isOpen = Object.values(dialled).every(({ outcome }) => outcome !== 'failed');
  const findings: Findings = { ...dialled, ...(isOpen && (await converse(services, caller, placed, origin))) };

  const versions = endpointsOf(placed.agent)
    .filter(({ address }) => originOf(address) === origin)
    .map(({ version }) => `version ${version}` as const);
  const steps = [
    ...DIAL_STEPS[placed.agent.relayId ? 'relayed' : 'direct'],
    'credential',
    ...(hasCardAt(placed, origin) ? ['card' as const] : []),
    ...versions,
  ] as const;
  return steps.map((step) => stepOf(step, origin, findings[step] ?? NOT_REACHED));
}

const stepOf = (step: TestStep['step'], origin: string | null, { outcome, detail, fix }: Finding): TestStep => ({
  step,
  origin,
  outcome,
  detail,
  fix: fix ?? null,
});

/** It takes no address: it goes only where the agent's calls and refreshes go already, by the same route. */
export const testAgent: UseCase<'testAgent', Needs> =
  (services) =>
  (caller, { params }) =>
    pipe(
      locate(services.journals, caller, params),
      TE.flatMapTask((placed) => async () => {
        const { agent } = placed;
        const walks = credentialOrigins(agent).map((origin) => walkTo(services, caller, placed, origin));
        const steps = (await Promise.all(walks)).flat().concat(agent.cardUrl ? [] : stepOf('card', null, PASTED));
        return { passed: steps.every(({ outcome }) => outcome !== 'failed'), isActive: agent.isActive, steps };
      }),
      TE.tapEither(() => caller.isStillAllowed?.() ?? E.right(undefined)),
    );
