import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { readSettings } from '../../src/infrastructure/settings/settings.js';
import { SECRETS, SETTING_NAMES, variableOf } from '../../src/infrastructure/settings/table.js';

const read = (path) => readFileSync(path, 'utf8');
const VARIABLES = [...SETTING_NAMES, ...SECRETS].map(variableOf);
const CLOSING_MS = 5000;
const [, inImage] = /^ENV (.*)/m.exec(read('Dockerfile'));

/** The settings of a container with these variables, leaving out the secrets that its user supplies. */
function settingsOf(variables) {
  const all = [...inImage.split(' ').map((pair) => pair.split('=')), ...variables];
  const ours = all.filter(([name]) => name.startsWith('GATEHOUSE_'));
  expect(VARIABLES).toEqual(expect.arrayContaining(ours.map(([name]) => name.replace(/_FILE$/, ''))));
  return readSettings({}, Object.fromEntries(ours.filter(([name, value]) => !/_FILE$/.test(name) && value[0] !== '$')));
}

const stoppingMs = ({ shutdownDelay, shutdownGrace }) => shutdownDelay + shutdownGrace + CLOSING_MS;

test('the compose file has settings that the gateway takes, its port, and time for it to stop', () => {
  const { environment, ports, stop_grace_period } = parse(read('deploy/compose.yaml')).services.gatehouse;
  const settings = settingsOf(Object.entries(environment));
  expect(ports).toEqual([`${new URL(settings.publicUrl).host}:${settings.port}`]);
  expect(parseInt(stop_grace_period) * 1000).toBeGreaterThanOrEqual(stoppingMs(settings));
});

test('so has the Kubernetes manifest', () => {
  const pod = parseAllDocuments(read('deploy/kubernetes.yaml'))[0].toJS().spec.template.spec;
  const [{ env, ports }] = pod.containers;
  const settings = settingsOf(env.map(({ name, value }) => [name, value]));
  expect(ports).toMatchObject([{ containerPort: settings.port }]);
  expect(pod.terminationGracePeriodSeconds * 1000).toBeGreaterThanOrEqual(stoppingMs(settings));
});
