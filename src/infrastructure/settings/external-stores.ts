export const EXTERNAL_STORE_SETTINGS = {};

export const EXTERNAL_STORE_SECRETS = [] as const;
