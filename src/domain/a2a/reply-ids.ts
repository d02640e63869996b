import type { JsonWatcher } from '../json/cursor.js';
import type { JsonKind } from '../json/positions.js';
import type { JsonLimits } from '../limits.js';
import type { NamedId } from './ownership.js';
import type { ReplyTag } from './reply-positions.js';
import { fitsIdLimit } from './request-inspector.js';

/** A stream names the same task and context in every event, so a short memory saves nearly every lookup. */
const REMEMBERED = 8;

/** Collects the ids that a reply names. Whatever in the reply is not JSON names none. */
export class ReplyIds implements JsonWatcher<ReplyTag> {
  taskId: string | undefined;
  contextId: string | undefined;
  isError = false;
  /** An id was past the limit, so its owner can be neither checked nor recorded. */
  overlong = false;
  #fresh: NamedId[] = [];

  /** `known` ids were dealt with in the request. */
  constructor(
    private readonly limits: JsonLimits,
    private readonly claims: boolean,
    private readonly known: NamedId[] = [],
  ) {}

  /** The ids found since the last call. */
  take(): readonly NamedId[] | undefined {
    const fresh = this.#fresh;
    if (fresh.length === 0) return undefined;
    this.#fresh = [];
    return fresh;
  }

  scalar(tag: ReplyTag, type: JsonKind, id: string | undefined): void {
    if (type === 'null' || id === '') return;
    if (tag === 'error') this.isError = true;
    else if (tag === 'page token' || tag === 'listing' || tag === 'listed task') return;
    else if (fitsIdLimit(id, this.limits)) this.#found(tag, id);
    else this.overlong = true;
  }

  open(tag: ReplyTag): void {
    this.isError ||= tag === 'error';
  }

  #found(tag: ReplyTag, id: string): void {
    if (tag === 'task') this.taskId ??= id;
    if (tag === 'context') this.contextId ??= id;
    const kind = tag === 'task' || tag === 'mentioned task' ? 'task' : 'context';
    const claim = this.claims && tag === kind;

    const earlier = this.known.findLast((each) => each.id === id && each.kind === kind);
    if (earlier && (earlier.claim || !claim)) return;
    if (earlier && this.#fresh.includes(earlier)) {
      earlier.claim = true;
      return;
    }
    const named: NamedId = { kind, id, claim };
    this.#fresh.push(named);
    if (this.known.push(named) > REMEMBERED) this.known.shift();
  }
}
