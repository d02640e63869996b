export const GUARDRAIL_SETTINGS = {};
