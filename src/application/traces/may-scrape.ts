import * as E from 'fp-ts/lib/Either.js';
import { authorize } from '../../domain/access/authorization.js';
import type { Failure } from '../../domain/failure.js';
import { admit } from '../access/admit.js';
import { headerOf } from '../call/headers.js';
import { sha256 } from '../effects.js';
import { DEFAULT } from '../installation/provision.js';
import type { HeaderMap } from '../ports/upstream.js';
import type { Services } from '../services.js';
import type { TraceContext } from './trace-context.js';

/** Only the first tenant has anyone who administers the installation. */
const FIRST_TENANT = { org: DEFAULT, tenant: DEFAULT };

/**
 * Metrics span all tenants, so they are for the installation's administrators and for the scraper's own token. That
 * token stands for no identity, which is why it can open nothing else.
 */
export async function mayScrape(
  services: Services,
  headers: HeaderMap,
  context: TraceContext,
): Promise<E.Either<Failure, void>> {
  const token = /^bearer +(.+)/i.exec(headerOf(headers, 'authorization') ?? '')?.[1];
  if (token !== undefined && sha256(token) === services.metrics.tokenHash) return E.right(undefined);
  return E.flatMap(
    await admit(services, 'change', FIRST_TENANT, headers, context),
    ({ principal: { tenant, actor } }) => authorize(tenant.access, actor.id, 'tenant', ['Installation.Manage']),
  );
}
