import { pathToFileURL } from 'node:url';
import { messageOf } from '../../application/effects.js';
import { unlessBlank } from '../../application/environment.js';
import { StartupError } from '../startup-error.js';
import type { Adapters } from './adapters.js';
import { checkAdapters } from './check-adapters.js';

interface AdapterModule {
  readonly default?: unknown;
  readonly close?: () => unknown;
}

async function load(path: string): Promise<AdapterModule> {
  try {
    return (await import(pathToFileURL(path).href)) as AdapterModule;
  } catch (error) {
    throw new StartupError(`The adapters in ${path} cannot be loaded: ${messageOf(error)}`);
  }
}

/** Runs a command with the adapters that a module exports. Its `close` lets go of what would keep the process alive. */
export async function withAdaptersIn<A>(given: string | undefined, work: (adapters: Adapters) => Promise<A>) {
  const path = unlessBlank(given);
  if (path === undefined) return work({});
  const module = await load(path);
  try {
    if (module.default === undefined) throw new StartupError(`${path} must have its adapters as its default export`);
    return await work(checkAdapters(module.default));
  } finally {
    await module.close?.();
  }
}
