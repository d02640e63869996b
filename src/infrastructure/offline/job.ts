import { setFlagsFromString } from 'node:v8';
import { counted } from '../../adapters/cli/output.js';
import { Terminal, processStreams } from '../../adapters/cli/terminal.js';
import type { Log } from '../../application/ports/log.js';
import { compose, type Parts, type Purpose } from '../composition/compose.js';
import type { Adapters } from '../library/adapters.js';
import { readSettings, type Flags, type Settings } from '../settings/settings.js';
import { StartupError } from '../startup-error.js';
import type { Wiring } from '../wiring.js';

export interface StoreFlags extends Pick<Flags, 'dataDir' | 'database' | 'eventStore'> {
  /** Those of the module that the flag names. */
  readonly adapters: Adapters;
}

/** The stores that an adapter can take out of the database. */
export const OWN_STORES = [
  'eventStore',
  'sealedStore',
  'followerStore',
  'conversationIndex',
  'taskOwners',
  'traceStore',
] as const;

const REPORT_EVERY_MS = 5000;

/** A command that works on the stores themselves. */
export class Job {
  readonly terminal = new Terminal(processStreams());
  readonly settings: Settings;
  readonly adapters: Adapters;
  /** The last one that the command signed. */
  checkpoint: string | undefined;

  readonly #log: Log = {
    info: (fields) => {
      if ('checkpoint' in fields) this.checkpoint = String(fields.checkpoint);
    },
    warn: (_, message) => this.terminal.remark(message),
    error: (_, message) => this.terminal.remark(message),
  };

  constructor({ dataDir, database, eventStore, adapters }: StoreFlags) {
    this.adapters = adapters;
    // Seeing a few pages of the log survive, V8 may put all later ones among the old objects, which costs a third more.
    setFlagsFromString('--no-allocation-site-pretenuring');
    this.settings = readSettings({ dataDir, database, eventStore }, process.env);
    if (this.settings.database && database === undefined && dataDir !== undefined) {
      throw new StartupError('--data-dir names one store and GATEHOUSE_DATABASE another. Give only one');
    }
  }

  async withStores<A>(
    purpose: Purpose,
    work: (wiring: Wiring<Parts>) => Promise<A>,
    settings = this.settings,
  ): Promise<A> {
    const wiring = compose(settings, {
      ...purpose,
      adapters: { ...(purpose.adapters ?? this.adapters), log: this.#log },
    });
    try {
      return await work(wiring);
    } finally {
      await wiring.close();
    }
  }

  /** Shows how many things the work has got through: on one line of a terminal, and else every few seconds. */
  async step<A>(doing: string, noun: string, work: (advance: (count: number) => void) => Promise<A>): Promise<A> {
    let count = 0;
    const label = () => `${doing}: ${counted(count, noun)}`;
    const timer = process.stderr.isTTY
      ? undefined
      : setInterval(() => this.terminal.remark(`${label()}…`), REPORT_EVERY_MS);
    try {
      return await this.terminal.during(
        label,
        work((more) => (count += more)),
      );
    } finally {
      clearInterval(timer);
    }
  }

  say(...lines: string[]): void {
    for (const line of lines) this.terminal.write(`${line}\n`);
  }

  sayCheckpoint(checkpoint = this.checkpoint): void {
    if (checkpoint !== undefined) this.say('Keep this checkpoint away from the store:', checkpoint);
  }
}
