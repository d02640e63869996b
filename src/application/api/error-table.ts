export type Row<F> = readonly [
  status: number | ((failure: F) => number),
  message: string | ((failure: F) => string),
  rpcCode?: number,
];

/** Each failure's HTTP status, message and JSON-RPC code. No message names an upstream host to a caller. */
export type ErrorTable<F extends { readonly type: string }> = {
  readonly [Type in F['type']]: Row<Extract<F, { readonly type: Type }>>;
};
