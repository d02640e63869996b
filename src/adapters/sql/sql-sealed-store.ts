import type { SealedStore } from '../../application/ports/sealed-store.js';
import { statement, type Database } from './database.js';
import type { LogTables } from './log-tables.js';

export class SqlSealedStore implements SealedStore {
  constructor(private readonly database: Database<LogTables>) {}

  async read(id: string) {
    const [value] = await this.database.read(
      this.database.builder.selectFrom('sealed_values').selectAll().where('id', '=', id),
    );
    return value;
  }

  async erase(owners: readonly string[]): Promise<void> {
    if (owners.length === 0) return;
    const values = this.database.builder.deleteFrom('sealed_values');
    await this.database.write(owners.map((owner) => statement(values.where('owner', '=', owner))));
    await this.database.scrub();
  }

  async readSlot(name: string) {
    const [slot] = await this.database.read(
      this.database.builder.selectFrom('slots').select('bytes').where('name', '=', name),
    );
    return slot?.bytes;
  }

  async swapSlot(name: string, expected: Uint8Array | undefined, next: Uint8Array) {
    const { builder } = this.database;
    const swap = expected
      ? builder.updateTable('slots').set({ bytes: next }).where('name', '=', name).where('bytes', '=', expected)
      : builder
          .insertInto('slots')
          .values({ name, bytes: next })
          .onConflict((conflict) => conflict.doNothing());
    return (await this.database.write([statement(swap, true)])) === 'written' ? 'swapped' : 'conflict';
  }
}
