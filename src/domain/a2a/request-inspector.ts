import { Buffer } from 'node:buffer';
import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Failure } from '../failure.js';
import type { JsonFault, JsonTap, JsonWatcher } from '../json/cursor.js';
import { failureOf } from '../json/parse.js';
import type { JsonKind } from '../json/positions.js';
import { JsonScanner } from '../json/scanner.js';
import { Utf8Check } from '../json/utf8.js';
import type { JsonLimits } from '../limits.js';
import { methodNamed, type Method } from './methods.js';
import { REQUEST, type RequestTag } from './request-positions.js';

const MAX_TASKS_NAMED = 1000;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');
const PLAIN_JSON = /^application\/([\w.-]+\+)?json\s*(;\s*charset=("?)utf-?8\3\s*)?;?$/i;

/** All that the gateway's rules need from a request's body. */
export interface RpcRequest {
  readonly methodName: string;
  readonly method: Method;
  readonly taskIds: readonly string[];
  readonly contextIds: readonly string[];
  readonly configuresPush: boolean;
}

const invalid = (problem: string): Failure => ({ type: 'InvalidRequest', problem });

/** Under any other type or encoding, the agent might read something else in the bytes than we did. */
export function refuseEncoding(contentType: string | undefined, encoding: string | undefined): Failure | undefined {
  if (encoding !== undefined && !/^(identity)?$/i.test(encoding)) return invalid('the body must not be compressed');
  if (contentType === undefined || contentType === 'application/json' || PLAIN_JSON.test(contentType)) return undefined;
  return invalid('Content-Type must be application/json, in UTF-8');
}

export const fitsIdLimit = (id: string | undefined, { maxIdBytes }: JsonLimits): id is string =>
  id !== undefined && (id.length * 3 <= maxIdBytes || Buffer.byteLength(id) <= maxIdBytes);

/** Inspects a JSON-RPC request chunk by chunk, as it arrives. */
export class RequestInspector implements JsonWatcher<RequestTag> {
  /** The first thing found wrong. */
  failure: Failure | undefined;

  readonly #scanner: JsonScanner<RequestTag>;
  readonly #utf8 = new Utf8Check();
  readonly #taskIds: string[] = [];
  readonly #contextIds: string[] = [];
  #received = 0;
  #markBytes = 0;
  #id = 'null';
  #idIsString = false;
  #method: string | undefined;
  /** Null if it is there and no usable id. That is a fault only if the method takes it for a task's. */
  #paramsId: string | null | undefined;
  #hasParamsTaskId = false;
  #configuresPush = false;

  constructor(private readonly limits: JsonLimits) {
    this.#scanner = new JsonScanner(REQUEST, this, limits);
  }

  /** The request's id as JSON, for a reply that the gateway writes itself. */
  get id(): string {
    return this.#idIsString ? JSON.stringify(this.#id) : this.#id;
  }

  /** Lets guardrails share the scan, if called before the first `write`. Offsets count from after a byte-order mark. */
  tap(tap: JsonTap): void {
    this.#scanner.tap = tap;
  }

  write(chunk: Buffer): void {
    if (!this.#utf8.accepts(chunk)) this.failure ??= { type: 'NotJson', problem: 'it is not UTF-8' };
    let skip = 0;
    while (this.#markBytes === this.#received + skip && skip < chunk.length) {
      if (chunk[skip] !== BYTE_ORDER_MARK[this.#markBytes]) break;
      this.#markBytes++;
      skip++;
    }
    this.#received += chunk.length;
    this.#scanner.write(skip === 0 ? chunk : chunk.subarray(skip));
  }

  end(): Either<Failure, RpcRequest> {
    this.#scanner.end();
    if (this.#markBytes % BYTE_ORDER_MARK.length !== 0) this.fault({ kind: 'syntax', offset: 0 });
    if (this.failure) return left(this.failure);
    if (this.#method === undefined) return left(invalid('method must be given, as a string'));

    const method = methodNamed(this.#method);
    const id = method.idIsTask ? this.#paramsId : undefined;
    if (id === null) return left({ type: 'InvalidParams', problem: 'params.id must be a JSON string' });
    if (id !== undefined) this.#note(this.#taskIds, id);
    if ((method.taskIn === 'id' && !id) || (method.taskIn === 'taskId' && !this.#hasParamsTaskId)) {
      return left({ type: 'InvalidParams', problem: `params.${method.taskIn} must name a task` });
    }
    return this.#verdict({
      methodName: this.#method,
      method,
      taskIds: this.#taskIds,
      contextIds: this.#contextIds,
      configuresPush: this.#configuresPush || method.kind === 'push',
    });
  }

  scalar(tag: RequestTag, kind: JsonKind, text: string | undefined): void {
    if (kind === 'null') return;
    switch (tag) {
      case 'id':
        if (kind === 'boolean') this.open(tag);
        else if (this.#fits(text)) [this.#id, this.#idIsString] = [text, kind === 'string'];
        break;
      case 'method':
        if (kind === 'string' && this.#fits(text)) this.#method = text;
        break;
      case 'params.id':
        this.#paramsId = kind === 'string' && this.#fits(text) ? text : null;
        break;
      case 'params.taskId':
      case 'task':
        this.#hasParamsTaskId ||= tag === 'params.taskId' && text !== '';
        this.#note(this.#taskIds, text);
        break;
      case 'context':
        this.#note(this.#contextIds, text);
        break;
      case 'push':
    }
  }

  open(tag: RequestTag): void {
    if (tag === 'push') this.#configuresPush = true;
    else if (tag === 'params.id') this.#paramsId = null;
    else if (tag === 'id') this.failure ??= invalid('id must be a string, a number or null');
  }

  fault(fault: JsonFault): void {
    if (this.failure) return;
    const isWhole = fault.kind === 'wrong type' && fault.field === '';
    this.failure = isWhole ? invalid('the body must be one JSON object, not a batch') : failureOf(fault, this.limits);
  }

  #verdict(request: RpcRequest): Either<Failure, RpcRequest> {
    return this.failure ? left(this.failure) : right(request);
  }

  #fits(id: string | undefined): id is string {
    if (fitsIdLimit(id, this.limits)) return true;
    this.failure ??= { type: 'TooLarge', what: 'An id or method name', limit: this.limits.maxIdBytes, unit: 'bytes' };
    return false;
  }

  /** An empty id is how 1.0 writes that there is none. */
  #note(ids: string[], id: string | undefined): void {
    if (!this.#fits(id) || id === '') return;
    if (ids.length < MAX_TASKS_NAMED) ids.push(id);
    else this.failure ??= { type: 'TooLarge', what: 'The request', limit: MAX_TASKS_NAMED, unit: 'task ids' };
  }
}
