import { describe, test } from 'vitest';
import { editAgent, refreshCard, registerAgent, removeAgent } from '../../../src/domain/remote-agent/decisions.js';
import { keepingUnique } from '../../../src/domain/remote-agent/folder-agents.js';
import { ifRevisionIs, unlessChangedSince } from '../../../src/domain/revisions.js';
import {
  ada,
  at,
  bob,
  cardAt,
  given,
  HOME,
  KEY,
  registered,
  registeredFromPaste,
  registeredWithKey,
  sealed,
  weather,
} from './history.js';

const register = (fields) =>
  keepingUnique(() =>
    registerAgent({ id: 'new', slug: 'news', name: 'News', description: '', card: cardAt(HOME), ...fields }, ada),
  );
const edit = (fields) => weather(editAgent(fields, bob));
const refresh = (card) => weather(refreshCard(card, bob));

const removed = { type: 'AgentRemoved', subject: 'weather' };
const renamed = { type: 'AgentRenamed', subject: 'weather', name: 'Climate' };

describe('registering', () => {
  test('makes an active agent with private tasks, and notes who set its headers', () => {
    given()
      .when(register({ headers: [{ name: KEY.name, value: KEY.value }] }))
      .thenRecords({ type: 'AgentRegistered', slug: 'news', isActive: true, tasks: 'private', headers: [KEY] });
  });

  test('needs a slug and a name that are free in the folder', () => {
    const history = given(registered());
    history.when(register({ slug: 'weather' })).thenFails('SlugTaken');
    history.when(register({ name: 'WEATHER' })).thenFails('NameTaken', { what: 'agent' });
  });

  test('can use the slug and name of a removed agent, for a new one', () => {
    given(registered(), removed)
      .when(register({ slug: 'weather', name: 'Weather' }))
      .thenRecords({ subject: 'new', slug: 'weather' });
  });

  test('can use the name that another agent gave up', () => {
    given(registered(), renamed)
      .when(register({ name: 'Weather' }))
      .thenRecords({ name: 'Weather' });
  });
});

describe('editing', () => {
  test.each([
    ['AgentRenamed', { name: 'WEATHER' }],
    ['DescriptionChanged', { description: 'Forecasts' }],
    ['CardReplaced', { card: cardAt(HOME, '/v2'), cardUrl: null }],
    ['EndpointOverridden', { endpointUrl: at(HOME, '/v2') }],
    ['AgentSwitchedOff', { isActive: false }],
    ['TaskPrivacyChanged', { tasks: 'shared' }],
    ['PushNotificationsChanged', { pushNotifications: false }],
    ['ExtraMethodsChanged', { extraMethods: ['ping'] }],
    ['TimeoutsChanged', { timeouts: { idleMs: 5 } }],
  ])('records %s, but not a second time', (type, fields) => {
    const event = { type, subject: 'weather', ...fields };
    given(registered()).when(edit(fields)).thenRecords(event);
    given(registered(), event).when(edit(fields)).thenRecordsNothing();
  });

  test("cannot take another agent's name", () => {
    given(registered(), registered({ subject: 'news', slug: 'news', name: 'News' }))
      .when(edit({ name: 'news' }))
      .thenFails('NameTaken');
  });

  test('keeps the value of a header that is only named, and who set it', () => {
    const added = { name: 'X-Team', value: sealed('team') };
    given(registeredWithKey)
      .when(edit({ headers: [{ name: KEY.name }, added] }))
      .thenRecords({ type: 'HeadersChanged', headers: [KEY, { ...added, setBy: 'bob' }] });
  });

  test('drops a header that is left out of the list', () => {
    given(registeredWithKey)
      .when(edit({ headers: [] }))
      .thenRecords({ type: 'HeadersChanged', headers: [] });
  });

  test('cannot keep a value that was never stored', () => {
    given(registered())
      .when(edit({ headers: [{ name: KEY.name }] }))
      .thenFails('InvalidInput');
  });
});

describe('refreshing', () => {
  test('records a card that has changed, and no other', () => {
    const card = cardAt(HOME, '/v2');
    given(registeredWithKey).when(refresh(card)).thenRecords({ type: 'CardRefreshed', card });
    given(registered({ card })).when(refresh(card)).thenRecordsNothing();
  });

  test('is refused for a pasted card', () => {
    given(registeredFromPaste)
      .when(refresh(cardAt(HOME)))
      .thenFails('CardHasNoUrl');
  });
});

describe('a command', () => {
  test('that names a revision holds only at that one', () => {
    const history = given(registered(), renamed);
    history.when(weather(ifRevisionIs(1, removeAgent))).thenFails('StaleRevision', { current: 2 });
    history.when(weather(ifRevisionIs(2, removeAgent))).thenRecords(removed);
  });

  test('that did I/O is refused if the agent has changed since it was read', () => {
    const read = given(registered()).state.byId.get('weather');
    given(registered(), renamed)
      .when(weather(unlessChangedSince(read, removeAgent)))
      .thenFails('ChangedMeanwhile');
  });

  test('finds no agent once it is removed', () => {
    given(registered(), removed).when(weather(removeAgent)).thenFails('AgentNotFound');
  });
});
