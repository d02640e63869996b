import { expect, test } from 'vitest';
import { editAgent } from '../../../src/domain/remote-agent/decisions.js';
import { evolveAgent } from '../../../src/domain/remote-agent/remote-agent.js';
import { ada, at, bob, ELSEWHERE, HOME, KEY, registered } from './history.js';

const by = ({ id }) => ({ actor: { id }, revision: 1 });
const agentWith = (fields) => evolveAgent(undefined, registered(fields), by(ada));
const eventsOf = (agent, edit) => editAgent(edit, ada, undefined)(agent).right;

test("no revision pairs one network with another's address, or with its push notifications", () => {
  expect(eventsOf(agentWith({}), { relayId: 'east', endpointUrl: at(ELSEWHERE) })).toEqual([
    { type: 'PushNotificationsChanged', subject: 'weather', pushNotifications: false },
    { type: 'RelayChanged', subject: 'weather', relayId: 'east', endpointUrl: at(ELSEWHERE) },
  ]);
  const relayed = agentWith({ relayId: 'east', pushNotifications: false });
  expect(eventsOf(relayed, { relayId: null, pushNotifications: true }).map(({ type }) => type)).toEqual([
    'RelayChanged',
    'PushNotificationsChanged',
  ]);
});

test.each([
  [{ relayId: 'west' }, false],
  [{ relayId: 'west', pushNotifications: true }, true],
  [{ relayId: 'east' }, true],
  [{ relayId: null }, true],
])('where push notifications were allowed behind one relay, %j leaves them %s', (edit, expected) => {
  const agent = agentWith({ relayId: 'east' });
  const after = eventsOf(agent, edit).reduce((before, event) => evolveAgent(before, event, by(ada)), agent);
  expect(after.pushNotifications).toBe(expected);
});

test("a card's address that someone else has put behind a relay is no longer the one that its chooser knew", () => {
  const agent = agentWith({ endpointUrl: at(ELSEWHERE) });
  const giveKeyAfterMoveBy = (mover) =>
    editAgent(
      { headers: [KEY] },
      ada,
      undefined,
    )(evolveAgent(agent, { type: 'RelayChanged', relayId: 'east' }, by(mover)));
  expect(giveKeyAfterMoveBy(ada).right).toMatchObject([{ type: 'HeadersChanged' }]);
  expect(giveKeyAfterMoveBy(bob).left).toMatchObject({ type: 'OriginUnconfirmed', to: [`${HOME} via relay east`] });
});
