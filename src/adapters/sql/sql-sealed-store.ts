import type { StoredValue } from '../../application/ports/event-store.js';
import type { SealedStore } from '../../application/ports/sealed-store.js';
import { statement, template, type Database } from './database.js';
import type { LogTables } from './log-tables.js';

export class SqlSealedStore implements SealedStore {
  readonly #readOne;

  constructor(private readonly database: Database<LogTables>) {
    this.#readOne = template(database.builder.selectFrom('sealed_values').selectAll().where('id', '=', ''));
  }

  async read(ids: readonly string[]) {
    if (ids.length === 0) return [];
    if (ids.length === 1) return this.database.read<StoredValue>(this.#readOne(ids[0]));
    return this.database.read(this.database.builder.selectFrom('sealed_values').selectAll().where('id', 'in', ids));
  }

  async put(values: readonly StoredValue[]): Promise<void> {
    const insert = this.database.builder.insertInto('sealed_values').onConflict((conflict) =>
      conflict
        .column('id')
        .doUpdateSet((row) => ({ owner: row.ref('sealed_values.owner') }))
        .whereRef('sealed_values.bytes', '=', 'excluded.bytes'),
    );
    const outcome = await this.database.write(values.map((value) => statement(insert.values(value), true)));
    if (outcome === 'conflict') throw new Error('Another value is stored under the same id');
  }

  async erase(owners: readonly string[]): Promise<void> {
    if (owners.length === 0) return;
    const { builder, eraseValuesOf } = this.database;
    await this.database.write(
      owners.flatMap((owner) => [
        eraseValuesOf?.(owner) ?? statement(builder.deleteFrom('sealed_values').where('owner', '=', owner)),
        statement(builder.deleteFrom('slots').where('name', '=', owner)),
      ]),
    );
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
