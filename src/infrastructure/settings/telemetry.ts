export const TELEMETRY_SETTINGS = {};

export const TELEMETRY_SECRETS = ['metricsToken'] as const;
