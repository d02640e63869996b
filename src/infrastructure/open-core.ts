import { isLeft } from 'fp-ts/lib/Either.js';
import { flatMap } from 'fp-ts/lib/TaskEither.js';
import type { HttpOptions } from '../adapters/http/plugin.js';
import { hashOfToken, newToken } from '../application/access/authenticate.js';
import { fromStore } from '../application/effects.js';
import { bootstrap } from '../application/installation/bootstrap.js';
import { finishRemovals } from '../application/remote-agent/remove-agent.js';
import type { Services } from '../application/services.js';
import type { Failure } from '../domain/failure.js';
import type { Secret } from '../domain/secret.js';
import { compose, SERVICES, type Adapters } from './composition/compose.js';
import { TRACE_SERVICES } from './composition/traces.js';
import type { Settings } from './settings/settings.js';
import { orRefuseToStart } from './startup-error.js';

export interface CoreOptions {
  readonly settings: Settings;
  readonly adapters?: Partial<Adapters>;
  readonly publicUrl: () => string;
  /** Told the first administrator's token as soon as it exists, unless the settings supplied it. */
  readonly onAdminToken?: (token: Secret) => void;
}

/** A gateway without its HTTP server. */
export interface Core {
  readonly http: HttpOptions;
  /** Resolves, to the cause, if it must not go on serving. Whoever runs it then closes it. */
  readonly mustStop: Promise<string>;
  /** Stops being ready, lets open calls finish within the grace period, and ends the relays' links. */
  drain(): Promise<void>;
  /** Closes the stores. */
  close(): Promise<void>;
}

function logChanges({ journals, log }: Services): void {
  for (const journal of Object.values(journals)) {
    journal.subscribe(({ envelope: { type, entity, actor, correlationId } }) =>
      log.info({ traceId: correlationId, subject: entity.id, actor: actor.name }, type),
    );
  }
}

async function begin(services: Services, { settings, onAdminToken }: CoreOptions): Promise<void> {
  await orRefuseToStart(finishRemovals(services));
  const token = settings.adminToken ?? newToken();
  const outcome = await orRefuseToStart(bootstrap(services, token));
  if (outcome === 'created' && !settings.adminToken) onAdminToken?.(token);
  if (settings.adminToken && !services.directory.principal(hashOfToken(token))) {
    services.log.warn({}, 'GATEHOUSE_ADMIN_TOKEN counts only on a first start, and this one is not a known token');
  }
  await orRefuseToStart(services.follower.catchUp({ sign: true }));
  services.follower.start(settings.checkpointInterval);
  logChanges(services);
  services.eraser.start();
}

/** Opens the stores and replays the configuration. */
export async function openCore(options: CoreOptions): Promise<Core> {
  const { settings, adapters, publicUrl } = options;
  const wiring = compose(settings, { access: 'serve', adapters, publicUrl });
  try {
    // Whatever listens to the journals must be there before they are folded. The files of traces and task owners
    // are opened only after that, so that a history which is refused leaves them as they were.
    const late: readonly string[] = [...TRACE_SERVICES, 'taskOwners'];
    const early = await wiring.get(SERVICES.filter((name) => !late.includes(name)));
    await orRefuseToStart(flatMap(early.follower.open(), (mark) => early.node.join(mark)));
    const { backend, links, ...services } = await wiring.get(['traces', ...SERVICES, 'backend', 'links']);
    await begin(services, options);

    let isDraining = false;
    const unreadiness = async (): Promise<Failure | undefined> => {
      if (isDraining) return { type: 'ShuttingDown' };
      const behind = await services.node.catchingUp();
      if (behind) return behind;
      const head = await fromStore(() => services.eventStore.head())();
      return isLeft(head) ? head.left : undefined;
    };
    return {
      http: {
        services,
        corsOrigins: settings.corsOrigins,
        unreadiness,
        acceptLink: (...given) => links.accept(...given),
      },
      mustStop: Promise.race([services.node.mustStop, backend.lockLost ?? services.node.mustStop]),
      async drain() {
        isDraining = true;
        await services.openCalls.drain(settings.shutdownGrace);
        // Not sooner, since open calls may need them; nor later, since the server would wait for them.
        links.close();
      },
      close: () => wiring.close(),
    };
  } catch (error) {
    await wiring.close().catch(() => undefined);
    throw error;
  }
}
