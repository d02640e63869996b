import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Failure } from '../../domain/failure.js';
import { createOrganization, organizationNamed } from '../../domain/installation/installation.js';
import type { Secret } from '../../domain/secret.js';
import { fail, newId, type Attempt } from '../effects.js';
import { THE_INSTALLATION } from '../history/journals.js';
import type { Author } from '../history/stream.js';
import type { Services } from '../services.js';
import { newTraceId } from '../traces/trace-context.js';
import { DEFAULT, provisionTenant } from './provision.js';

type Outcome = 'created' | 'existed';

/** Creates the first organization, tenant, folder and administrator, unless an earlier start did. */
export function bootstrap({ journals }: Pick<Services, 'journals'>, adminToken: Secret): Attempt<Outcome> {
  const author: Author = { actor: { kind: 'operator', name: 'first start' }, traceId: newTraceId() };
  return pipe(
    journals.installation.execute(THE_INSTALLATION, author, (state) =>
      organizationNamed(state, DEFAULT) ? E.right([]) : createOrganization({ id: newId(), name: DEFAULT })(state),
    ),
    TE.flatMap(() => provisionTenant(journals, author, { organization: DEFAULT, name: DEFAULT }, adminToken)),
    TE.map((): Outcome => 'created'),
    TE.orElse((failure) => (failure.type === 'NameTaken' ? TE.right<Failure, Outcome>('existed') : fail(failure))),
  );
}
