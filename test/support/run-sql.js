// Runs one statement on a SQLite file. The job comes on stdin and the rows go to stdout, as V8 serialises them.
import { readFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import Sqlite from 'libsql';

const [file, text, values] = deserialize(readFileSync(0));
const database = new Sqlite(file, { timeout: 5000 });
const statement = database.prepare(text.replace(/\$(\d)/g, '?$1'));
const isQuery = text.startsWith('SELECT');
if (!isQuery) statement.run(values);
process.stdout.write(serialize(isQuery ? statement.all(values) : []));
