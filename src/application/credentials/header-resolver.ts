import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { approvalFor } from '../../domain/credentials/approval.js';
import { assetUnavailable } from '../../domain/credentials/failures.js';
import { fillReferences } from '../../domain/credentials/references.js';
import type { Failure } from '../../domain/failure.js';
import { problemWithValue, type Header } from '../../domain/remote-agent/headers.js';
import type { Attempt } from '../effects.js';
import type { HeaderList } from '../ports/upstream.js';
import type { Soon } from '../projections/memo.js';
import type { Services } from '../services.js';
import type { AssetReader, AssetText } from './asset-reader.js';
import { Perishable, type Fresh } from './perishable.js';
import type { HeaderSet, Recipient } from './recipient.js';

export interface ResolvedHeaders extends Fresh {
  readonly source: 'assets' | 'headers' | 'none';
  readonly headers: Readonly<HeaderList>;
}

interface Remembered {
  readonly resolved: Perishable<ResolvedHeaders>;
  readonly assetsRevision: { readonly value: number };
  readonly madeAt: number;
}

type Reading = readonly [name: string, read: Attempt<AssetText>];

/** Opens an agent's headers and puts its assets in, once for as long as neither changes. */
export class HeaderResolver {
  readonly #remembered = new WeakMap<HeaderSet, Remembered>();

  constructor(
    private readonly assets: AssetReader,
    private readonly services: Pick<Services, 'limits' | 'now'>,
  ) {}

  get(recipient: Recipient, set: HeaderSet): Soon<ResolvedHeaders> {
    const known = this.#remembered.get(set);
    if (known && (set.firstAsset === undefined || known.madeAt === known.assetsRevision.value))
      return known.resolved.get();

    const assetsRevision = this.assets.revisionOf(recipient.folderKey);
    const resolved = new Perishable(() => this.#resolve(recipient, set), 0, this.services.now);
    this.#remembered.set(set, { resolved, assetsRevision, madeAt: assetsRevision.value });
    return resolved.get();
  }

  /** How to read each asset of the set, unless one of them may not be sent. */
  permit({ folderKey, destination }: Recipient, { headers }: HeaderSet): E.Either<Failure, readonly Reading[]> {
    return E.sequenceArray(
      headers.flatMap(({ references, approvals = [] }) =>
        (references?.assets ?? []).map((name) =>
          pipe(
            this.assets.permit(folderKey, name, approvalFor(approvals, destination)),
            E.map((read): Reading => [name, read]),
          ),
        ),
      ),
    );
  }

  #resolve(recipient: Recipient, set: HeaderSet): Attempt<ResolvedHeaders> {
    const source = set.firstAsset !== undefined ? 'assets' : set.headers.length > 0 ? 'headers' : 'none';
    return pipe(
      TE.fromEither(this.permit(recipient, set)),
      TE.flatMap(TE.traverseArray((reading) => this.#read(reading))),
      TE.map((assets) => new Map(assets)),
      TE.flatMap((assets) =>
        pipe(
          set.headers,
          TE.traverseArray((header) => this.#fill(recipient, header, assets)),
          TE.map((pairs) => {
            const freshUntil = Math.min(...[...assets.values()].map((asset) => asset.freshUntil));
            return { source, headers: pairs.flat(), freshUntil };
          }),
        ),
      ),
    );
  }

  #read([name, read]: Reading): Attempt<readonly [string, AssetText]> {
    const { maxHeaderBytes } = this.services.limits;
    return TE.flatMapEither(read, (asset) => {
      const text = asset.text.reveal();
      const problem = text.length > maxHeaderBytes ? `is longer than ${maxHeaderBytes} bytes` : problemWithValue(text);
      return problem === undefined ? E.right([name, asset] as const) : E.left(assetUnavailable(name, `it ${problem}`));
    });
  }

  #fill({ values }: Recipient, { name, value }: Header, assets: ReadonlyMap<string, AssetText>): Attempt<string[]> {
    const textOf = (asset: string) => {
      const text = assets.get(asset)?.text;
      if (!text) throw new Error(`The header ${name} refers to an asset that its event does not list`);
      return text.reveal();
    };
    return pipe(
      values.open(value),
      TE.map((template) => [name, fillReferences(template.reveal(), textOf)]),
    );
  }
}
