import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { tenantNamed } from '../../domain/installation/installation.js';
import type { Name } from '../../domain/names.js';
import type { Secret } from '../../domain/secret.js';
import { newToken } from '../access/authenticate.js';
import { found, type Attempt } from '../effects.js';
import { THE_INSTALLATION } from '../history/journals.js';
import type { Author } from '../history/stream.js';
import type { Services } from '../services.js';
import { newTraceId } from '../traces/trace-context.js';
import { appoint, issueLastingToken } from './provision.js';

export interface Recovery {
  readonly organization: string;
  readonly tenant: string;
  readonly user: Name;
}

/** Gives whoever holds the store and the master key a new administrator's token. The history shows that it happened. */
export function recoverAdministrator({ journals }: Pick<Services, 'journals'>, recovery: Recovery): Attempt<Secret> {
  const author: Author = { actor: { kind: 'operator', name: 'recovery' }, traceId: newTraceId() };
  const token = newToken();
  const installation = journals.installation.state(THE_INSTALLATION);
  return pipe(
    found(tenantNamed(installation, recovery.organization, recovery.tenant), 'tenant'),
    TE.bindTo('tenant'),
    TE.bind('userId', ({ tenant }) => appoint(journals, author, tenant, recovery.user)),
    TE.flatMap(({ tenant, userId }) =>
      journals.tokens.execute(tenant.id, author, issueLastingToken(userId, 'recovery', token)),
    ),
    TE.as(token),
  );
}
