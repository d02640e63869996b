export const guardrailUseCases = {};
