import { isLeft } from 'fp-ts/lib/Either.js';
import { MAX_PAGE_SIZE, readListRequest, type ListRequest } from '../../domain/a2a/list-request.js';
import { TaskListScanner, type ListedTask } from '../../domain/a2a/task-list-scanner.js';
import { sizeOf } from '../../domain/byte-queue.js';
import { parseJson } from '../../domain/json/parse.js';
import { replyWith, type BodyReader, type Conduit } from './conduit.js';
import { START, type ListingCursor, type ListingCursors } from './listing-cursor.js';

const MAX_REQUEST_BYTES = 64 * 1024;
/** Of one page of ours, and so of any one task on it. */
const MAX_LISTING_BYTES = 16 * 1024 * 1024;
/** How many of the agent's pages one request may read. */
const MAX_AGENT_PAGES = 100;

/**
 * Builds one page of the caller's own tasks, by reading the agent's pages until it is full. Handing on the agent's
 * pages with gaps in them would let the caller count what is missing.
 */
class TaskListing {
  readonly #tasks: Buffer[] = [];
  readonly #seen = new Set<string>();
  readonly #agentTokens = new Set<string>();
  #bytes = 0;
  /** How many of the caller's tasks the agent's current page has had so far. */
  #onThisPage = 0;
  /** Set when a task of the caller's did not fit. */
  #next: ListingCursor | undefined;

  constructor(
    private readonly conduit: Conduit,
    private readonly request: ListRequest,
    private readonly cursors: ListingCursors,
    private at: ListingCursor,
  ) {}

  readPage(): void {
    const { agentToken } = this.at;
    this.#agentTokens.add(agentToken);
    this.#onThisPage = 0;
    const params = JSON.stringify({
      ...this.request.filters,
      pageSize: MAX_PAGE_SIZE,
      pageToken: agentToken || undefined,
    });
    const body = `{"jsonrpc":"2.0","id":${this.conduit.rpcId},"method":"ListTasks","params":${params}}`;
    this.conduit.send([Buffer.from(body)], () => this.#reader());
  }

  #reader(): BodyReader {
    const { conduit } = this;
    const scanner = new TaskListScanner(conduit.limits, MAX_LISTING_BYTES);
    let waiting: ListedTask[] = [];
    let [isSettling, hasEnded] = [false, false];

    const advance = (): void => {
      if (isSettling) return;
      const tasks = waiting;
      waiting = [];
      isSettling = tasks.length > 0;
      // Judged first, since letting the reply go on may bring its end, and so another turn of this, at once.
      const isPageDone = hasEnded && !isSettling;
      conduit.holdBack(isSettling);
      if (isPageDone) return this.#endPage(scanner);
      if (tasks.length === 0) return;
      conduit.settle(
        tasks.flatMap(({ names }) => names),
        (standings) => {
          let at = 0;
          for (const task of tasks) {
            const own = standings.slice(at, (at += task.names.length));
            const isMine = task.names.some(
              ({ kind, id }, index) => kind === 'task' && id === task.id && own[index] === 'mine',
            );
            if (isMine && !own.includes('theirs')) this.#add(task);
          }
          isSettling = false;
          advance();
        },
      );
    };

    return {
      chunk: (bytes) => {
        for (const task of scanner.write(bytes)) waiting.push(task);
        if (conduit.reserve(this.#bytes + scanner.heldBytes)) advance();
      },
      end() {
        scanner.end();
        hasEnded = true;
        advance();
      },
      fail: (failure) => conduit.fail(failure),
    };
  }

  #add({ id, bytes }: ListedTask): void {
    if (this.#seen.has(id)) return;
    this.#seen.add(id);
    const skip = this.#onThisPage++;
    if (skip < this.at.skip || this.#next) return;

    const size = bytes ? sizeOf(bytes) : Infinity;
    if (bytes && this.#tasks.length < this.request.pageSize && this.#bytes + size <= MAX_LISTING_BYTES) {
      // A copy, so that a small task does not keep the whole chunk around it in memory.
      this.#tasks.push(Buffer.concat(bytes));
      this.#bytes += size;
    } else if (this.#tasks.length > 0) {
      this.#next = { ...this.at, skip };
    } else {
      const problem = `a task of yours is too large for a listing. List without artifacts and history, then use GetTask`;
      this.conduit.fail({ type: 'ReplyUnusable', problem });
    }
  }

  #endPage({ isSound, error, nextPageToken }: TaskListScanner): void {
    if (!isSound) return this.conduit.fail({ type: 'ReplyUnusable', problem: 'it is not a task listing in JSON' });
    if (error) {
      this.conduit.note({ isError: true });
      return this.#answer('error', [...error]);
    }

    const total = this.at.before + this.#onThisPage;
    const hasMore = nextPageToken !== '' && !this.#agentTokens.has(nextPageToken);
    if (hasMore && !this.#next) {
      this.at = { agentToken: nextPageToken, skip: 0, before: total };
      if (this.#agentTokens.size < MAX_AGENT_PAGES) return this.readPage();
      this.#next = this.at;
    }
    const token = this.#next ? this.cursors.write(this.#next) : '';
    this.#answer('result', [
      Buffer.from('{"tasks":['),
      ...this.#tasks.flatMap((task, index) => (index === 0 ? task : [Buffer.from(','), task])),
      Buffer.from(`],"nextPageToken":"${token}","pageSize":${this.request.pageSize},"totalSize":${total}}`),
    ]);
  }

  #answer(member: 'result' | 'error', value: Buffer[]): void {
    const head = Buffer.from(`{"jsonrpc":"2.0","id":${this.conduit.rpcId},"${member}":`);
    replyWith(this.conduit, 200, ['content-type', 'application/json'], [head, ...value, Buffer.from('}')]);
  }
}

export function listOwnTasks(conduit: Conduit, body: readonly Buffer[], cursors: ListingCursors): void {
  if (sizeOf(body) > MAX_REQUEST_BYTES) {
    return conduit.fail({ type: 'TooLarge', what: 'A ListTasks request', limit: MAX_REQUEST_BYTES, unit: 'bytes' });
  }
  const parsed = parseJson(Buffer.concat(body).toString(), conduit.limits);
  const request = isLeft(parsed) ? parsed : readListRequest(parsed.right);
  if (isLeft(request)) return conduit.fail(request.left);

  const at = request.right.pageToken === '' ? START : cursors.read(request.right.pageToken);
  if (!at) return conduit.fail({ type: 'InvalidParams', problem: 'pageToken must be one that this agent gave you' });
  new TaskListing(conduit, request.right, cursors, at).readPage();
}
