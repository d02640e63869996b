export const TELEMETRY_SECRETS = ['metricsToken'] as const;
