import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { scratchDirectory } from './gateway.js';

/** A private authority, for the length of a test file. Its certificates last a day unless told otherwise. */
export function useAuthority() {
  const directory = scratchDirectory();
  afterAll(() => rmSync(directory, { recursive: true }));

  function selfSigned(name, altName, days = 1, ...signing) {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days ${days} -subj /CN=${name}`;
    const output = `-addext subjectAltName=${altName} -keyout ${name}.key -out ${name}.pem`;
    execFileSync('openssl', [...`${request} ${output}`.split(' '), ...signing], { cwd: directory, stdio: 'pipe' });
    return { key: readFileSync(join(directory, `${name}.key`)), cert: readFileSync(join(directory, `${name}.pem`)) };
  }
  selfSigned('authority', 'DNS:authority.test');
  return {
    caFile: join(directory, 'authority.pem'),
    selfSigned,
    issue: (name, altName, days?) => selfSigned(name, altName, days, '-CA', 'authority.pem', '-CAkey', 'authority.key'),
  };
}
