import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type * as t from 'io-ts';
import { mayKnow, type Editor } from '../../domain/credentials/approval.js';
import type { ModelRuntime, Release, Runtime, Tool } from '../../domain/deployment/deployment.js';
import { invalidInput, type Failure } from '../../domain/failure.js';
import type { FolderKey, Slug } from '../../domain/names.js';
import type { Address } from '../../domain/network/address.js';
import { MASK, Secret } from '../../domain/secret.js';
import type { DeploymentChanges, RuntimeInput } from '../api/deployment-routes.js';
import type { NewValues } from '../credentials/new-values.js';
import { fail, type Attempt } from '../effects.js';
import { refuseOwnAddress } from '../remote-agent/fetch-card.js';
import { readAddress } from '../remote-agent/read-changes.js';
import type { Services } from '../services.js';

export type ReleaseNeeds = 'journals' | 'runtimes' | 'publicUrl';

/** Who is making one release, and where its new secrets go. */
export interface Releasing extends Pick<Services, ReleaseNeeds> {
  readonly folderKey: FolderKey;
  readonly editor: Editor;
  readonly values: NewValues;
}

type Given = t.TypeOf<typeof RuntimeInput>;

const FIELDS: Record<Runtime['kind'], Record<'required' | 'optional', readonly (keyof Given)[]>> = {
  echo: { required: [], optional: [] },
  openai: { required: ['baseUrl', 'model'], optional: ['apiKey', 'instructions'] },
  service: { required: ['name'], optional: [] },
  function: { required: ['name'], optional: [] },
};

export function refuseFields(given: Given, isNew: boolean): Failure | undefined {
  const { required, optional } = FIELDS[given.kind];
  const stranger = Object.keys(given).find((field) => !['kind', ...required, ...optional].includes(field));
  if (stranger) return invalidInput(`runtime.${stranger} is not a field of a runtime of kind ${given.kind}`);
  const missing = isNew && required.find((field) => given[field] === undefined);
  return missing ? invalidInput(`runtime.${missing} is required for a runtime of kind ${given.kind}`) : undefined;
}

function readBaseUrl({ publicUrl, values, editor }: Releasing, text: string | undefined, stored: Address | undefined) {
  return pipe(
    TE.fromEither<Failure, URL | undefined>(readAddress('runtime.baseUrl', text, stored)),
    TE.tapEither((url) => refuseOwnAddress(publicUrl(), url ? [url] : [])),
    TE.flatMap((url): Attempt<Address> => {
      if (url) return values.address(url, editor.maySendSecrets ? stored : undefined);
      return stored ? TE.right(stored) : fail(invalidInput('runtime.baseUrl is required'));
    }),
  );
}

function readKey(
  { values, editor }: Releasing,
  text: Given['apiKey'],
  stored: ModelRuntime['apiKey'],
): Attempt<typeof stored> {
  if (text === MASK && !stored)
    return fail(invalidInput('runtime.apiKey is a mask, and there is no stored one to keep'));
  if (text === undefined || text === MASK) return TE.right(stored);
  if (text === null) return TE.right(null);
  return pipe(
    values.secret(new Secret(text), stored && mayKnow(editor, stored.setBy) ? stored.value : undefined),
    TE.map((value) => (value === stored?.value ? stored : { value, setBy: editor.id })),
  );
}

/** Fields that are left out keep their values, as long as the kind stays the same. */
function readRuntime(releasing: Releasing, given: Given, current: Runtime | undefined): Attempt<Runtime> {
  const { kind } = given;
  const refusal = refuseFields(given, kind !== current?.kind);
  if (refusal) return fail(refusal);
  if (kind === 'echo') return TE.right({ kind });
  if (kind !== 'openai') {
    const { name = '' } = { ...current, ...given };
    if (releasing.runtimes[kind].has(name)) return TE.right({ kind, name });
    const where = kind === 'service' ? 'in --runtime-services' : 'in the program that embeds the gateway';
    return fail(invalidInput(`runtime.name must be a ${kind} that the operator has defined ${where}`));
  }
  const stored = current?.kind === kind ? current : undefined;
  const { model = stored?.model ?? '', instructions = stored?.instructions ?? '' } = given;
  return pipe(
    TE.Do,
    TE.bind('baseUrl', () => readBaseUrl(releasing, given.baseUrl, stored?.baseUrl)),
    TE.bind('apiKey', () => readKey(releasing, given.apiKey, stored?.apiKey ?? null)),
    TE.map(({ baseUrl, apiKey }) => ({ kind, baseUrl, model, apiKey, instructions })),
  );
}

const readTools = ({ journals, folderKey }: Releasing, slugs: readonly Slug[]) =>
  E.traverseArray((slug: Slug): E.Either<Failure, Tool> => {
    const agent = journals.agents.state(folderKey).bySlug.get(slug);
    if (agent) return E.right({ agentId: agent.id, slug });
    return E.left(invalidInput(`tools[${slugs.indexOf(slug)}] must be the slug of a remote agent in the same folder`));
  })([...new Set(slugs)]);

/** Lays what a request gives over a release, and seals what is secret. */
export const readRelease = (
  releasing: Releasing,
  base: Release,
  { runtime, tools, ...plain }: t.TypeOf<typeof DeploymentChanges>,
): Attempt<Release> =>
  pipe(
    TE.fromEither(tools ? readTools(releasing, tools) : E.right(base.tools)),
    TE.bindTo('tools'),
    TE.bind('runtime', () => (runtime ? readRuntime(releasing, runtime, base.runtime) : TE.right(base.runtime))),
    TE.map((read) => ({ ...base, ...plain, ...read })),
  );
