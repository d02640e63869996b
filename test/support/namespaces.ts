import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';

const works = (command, ...args) => spawnSync(command, args).status === 0;

/** Root is not enough in a container that may make no namespace. */
export const hasNamespaces = () =>
  process.getuid?.() === 0 && works('ip', '-V') && works('nginx', '-v') && works('unshare', '--net', '--mount', 'true');

/** Two networks with nothing in them but a wire to each other. Neither can reach this machine's, or any other. */
export function twoNetworks() {
  const ip = (words) => execFileSync('ip', words.split(' '));
  const names = ['outer', 'inner'].map((side) => `gatehouse-${side}-${randomBytes(4).toString('hex')}`);
  for (const name of names) ip(`netns add ${name}`);
  ip(`-n ${names[0]} link add wire type veth peer name wire netns ${names[1]}`);
  const [outer, inner] = names.map((name, index) => {
    const address = `10.77.0.${index + 1}`;
    for (const words of [`addr add ${address}/24 dev wire`, 'link set wire up', 'link set lo up'])
      ip(`-n ${name} ${words}`);
    return { address, within: ['ip', 'netns', 'exec', name] };
  });
  return {
    outer,
    inner,
    /** Neither end is told: packets are simply lost. */
    setWire: (state) => ip(`-n ${names[1]} link set wire ${state}`),
    remove: () => names.forEach((name) => ip(`netns delete ${name}`)),
  };
}
