// The least that a pass over the log can do: it reads each row and parses its event.
import Sqlite from 'libsql';

const page = new Sqlite(process.argv[2]).prepare(
  'SELECT * FROM events WHERE position > ? ORDER BY position LIMIT 1000',
);
let count = 0;
for (let rows = page.all([0]); rows.length > 0; rows = page.all([rows.at(-1).position])) {
  for (const { text } of rows) if (JSON.parse(text).revision > 0) count++;
}
console.log(`${count} events`);
