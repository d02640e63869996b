import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { table, whole } from './compare.js';
import { CARD, KEY } from './payloads.js';
import { here, scratch } from './processes.js';
import { startGatehouse } from './subjects.js';

const PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

/** Runs the built command, and checks that its output ends as it should. */
function timed(env, args, ending) {
  const start = performance.now();
  const options = { env: { ...env, KEY }, encoding: 'utf8', maxBuffer: Infinity };
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ['--import', PEAK, here('../bin/gatehouse.js'), ...args],
    options,
  );
  if (!stdout.endsWith(`${ending}\n`)) throw new Error(`${args.join(' ')}: ${stdout.slice(-200)} ${stderr}`);
  const megabytes = Number(/peak (\d+)/.exec(stderr)[1]) / 1024;
  return { stdout, figure: `${((performance.now() - start) / 1000).toFixed(1)} s, ${whole(megabytes)} MB` };
}

/** Applies files of agents that each have a pasted card and a secret header. The memory is the command's own. */
export async function apply(agent, sizes = [1000, 10_000]) {
  const columns = ['Agents', 'First apply', 'Again, comparing each secret', 'Export', 'Applying the export'];
  const row = table('Configuration as a file', columns);
  for (const size of sizes) {
    const subject = await startGatehouse(agent, { agents: 0, tokens: 0 });
    const [me] = (await subject.api('GET', '/users')).items;
    const { token } = await subject.api('POST', `/users/${me.id}/tokens`, { name: 'bench' });
    const env = { GATEHOUSE_URL: subject.origin, GATEHOUSE_TOKEN: token };
    const agents = Array.from({ length: size }, (_, n) => ({
      slug: `agent-${n}`,
      agentCardJson: { ...CARD, url: `${agent.origin}/${n}` },
      headers: [{ name: 'X-Api-Key', value: { env: 'KEY' } }],
    }));
    const file = join(scratch, 'gateway.yaml');
    writeFileSync(file, stringify({ folders: [{ name: 'Shared', agents }] }, { aliasDuplicateObjects: false }));

    const first = timed(env, ['apply', '-f', file], `Created ${size}, changed 0 and removed 0.`);
    const again = timed(env, ['apply', '-f', file], 'Nothing to change.');
    const exported = timed(env, ['export'], 'deployments: []');
    writeFileSync(file, exported.stdout);
    const back = timed(env, ['apply', '--prune', '-f', file], 'Nothing to change.');
    row([whole(size), ...[first, again, exported, back].map(({ figure }) => figure)]);
    await subject.stop();
  }
}
