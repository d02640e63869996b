export interface JsonRequest {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  /** Makes it a POST. */
  readonly body?: string;
}

export interface JsonReply {
  /** Undefined if no whole reply came. */
  readonly status: number | undefined;
  /** Undefined if it is not JSON. */
  readonly body: unknown;
  /** What to say if the reply is of no use. It names no host, and holds nothing that the server wrote. */
  readonly problem: string;
}

/** One request to a server of the operator's, with a deadline and a size limit. It never redirects or rejects. */
export type JsonExchange = (request: JsonRequest) => Promise<JsonReply>;

export const noReply = (problem: string): JsonReply => ({ status: undefined, body: undefined, problem });
