export type GuardrailFailure = never;
