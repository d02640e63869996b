import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type * as t from 'io-ts';
import type { Connection, Terms } from '../../domain/credentials/connection.js';
import type { ConnectionEdit } from '../../domain/credentials/connection-decisions.js';
import { invalidInput, type Failure } from '../../domain/failure.js';
import type { IdentityId } from '../../domain/names.js';
import { readUrl, type Address } from '../../domain/network/address.js';
import { MASK, Secret, type Sealed } from '../../domain/secret.js';
import type { ConnectionChanges } from '../api/connection-routes.js';
import { fail, type Attempt } from '../effects.js';
import { readAddress } from '../remote-agent/read-changes.js';
import type { NewValues } from './new-values.js';

type Given = Omit<t.TypeOf<typeof ConnectionChanges>, 'name' | 'isEnabled' | 'confirmOrigin'>;
/** Whether the editor may know a value that this identity set, and so have theirs compared with it. */
type Knows = (setBy: IdentityId | undefined) => boolean;
type Field = keyof Given;

const OAUTH = { required: ['tokenUrl', 'clientId'], optional: ['clientAuthentication', 'scope', 'audience'] } as const;
const FIELDS: Record<Terms['kind'], Record<'required' | 'optional', readonly Field[]>> = {
  'client-credentials': { ...OAUTH, required: [...OAUTH.required, 'clientSecret'] },
  'authorization-code': {
    required: [...OAUTH.required, 'authorizationUrl'],
    optional: [...OAUTH.optional, 'clientSecret'],
  },
  'integration-service': { required: ['externalId'], optional: [] },
};

export function checkFields(
  kind: Terms['kind'],
  given: Given,
  stored: Connection | undefined,
): E.Either<Failure, void> {
  const { required, optional } = FIELDS[kind];
  const stranger = (Object.keys(given) as Field[]).find((field) => ![...required, ...optional].includes(field));
  if (stranger) return E.left(invalidInput(`${stranger} is not a field of a connection of kind ${kind}`));
  const missing = required.find((field) => given[field] === null || (!stored && given[field] === undefined));
  return missing ? E.left(invalidInput(`${missing} is required for a connection of kind ${kind}`)) : E.right(undefined);
}

function readClientSecret({ clientSecret }: Given, stored: Connection | undefined, values: NewValues, knows: Knows) {
  const kept = stored?.clientSecret?.value;
  if (clientSecret === MASK && !kept)
    return fail(invalidInput('clientSecret is a mask, and there is no stored one to keep'));
  const secret: Attempt<Sealed | null | undefined> =
    typeof clientSecret === 'string' && clientSecret !== MASK
      ? values.secret(new Secret(clientSecret), knows(stored?.clientSecret?.setBy) ? kept : undefined)
      : TE.right(clientSecret === null ? null : undefined);
  return secret;
}

function readTokenUrl(
  text: string | undefined,
  stored: Address | undefined,
  values: NewValues,
  isKnown: boolean,
): Attempt<Address> {
  return TE.flatMap(TE.fromEither<Failure, URL | undefined>(readAddress('tokenUrl', text, stored)), (url) => {
    if (url) return values.address(url, isKnown ? stored : undefined);
    return stored ? TE.right(stored) : fail(invalidInput('tokenUrl is required'));
  });
}

function termsOf(
  kind: Terms['kind'],
  given: Given,
  stored: Terms | undefined,
  values: NewValues,
  isKnown: boolean,
): Attempt<Terms> {
  const { tokenUrl: urlText, ...plain } = given;
  const {
    clientId = '',
    clientAuthentication = 'basic',
    scope = null,
    audience = null,
    ...rest
  } = { ...stored, ...plain };
  if (kind === 'integration-service') return TE.right({ kind, externalId: rest.externalId ?? '' });

  const storedUrl = stored && 'tokenUrl' in stored ? stored.tokenUrl : undefined;
  return TE.flatMapEither(readTokenUrl(urlText, storedUrl, values, isKnown), (tokenUrl): E.Either<Failure, Terms> => {
    const client = { tokenUrl, clientId, clientAuthentication, scope, audience };
    if (kind === 'client-credentials') return E.right({ kind, ...client });
    return pipe(
      readUrl('authorizationUrl', rest.authorizationUrl ?? ''),
      E.map(({ href }) => ({ kind, authorizationUrl: href, ...client })),
    );
  });
}

/** Checks the fields of a new or changed connection against its kind, and seals those that are secret. */
export const readTerms = (
  kind: Terms['kind'],
  given: Given,
  stored: Connection | undefined,
  values: NewValues,
  knows: Knows,
): Attempt<Pick<ConnectionEdit, 'clientSecret'> & { readonly terms: Terms }> =>
  pipe(
    TE.fromEither(checkFields(kind, given, stored)),
    TE.flatMap(() => termsOf(kind, given, stored?.terms, values, knows(stored?.termsSet.by))),
    TE.bindTo('terms'),
    TE.bind('clientSecret', () => readClientSecret(given, stored, values, knows)),
  );
