/** `guardrail` is its name. None of these holds text from the request. */
export type GuardrailFailure =
  | { readonly type: 'GuardrailBlocked'; readonly guardrail: string; readonly found: string }
  | { readonly type: 'GuardrailFailed'; readonly guardrail: string; readonly problem: string; readonly detail: string }
  | {
      readonly type: 'RateLimited';
      readonly per: 'agent' | 'caller';
      readonly limit: string;
      readonly retryAfterSeconds: number;
    };
