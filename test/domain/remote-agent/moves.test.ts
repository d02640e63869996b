import { describe, test } from 'vitest';
import { editAgent, refreshCard } from '../../../src/domain/remote-agent/decisions.js';
import {
  ada,
  administrator,
  at,
  bob,
  cardAt,
  ELSEWHERE,
  given,
  HOME,
  KEY,
  registered,
  registeredWithKey,
  sealed,
  weather,
} from './history.js';

const edit = (...args) => weather(editAgent(...args));
const refresh = (...args) => weather(refreshCard(...args));
const PLAIN = 'http://home.example';

describe.each([
  ['an endpoint override', { endpointUrl: at(ELSEWHERE) }],
  ['another port', { endpointUrl: at(`${HOME}:8443`) }],
  ['plain http', { endpointUrl: at(PLAIN) }],
  ['a pasted card', { card: cardAt(ELSEWHERE), cardUrl: null }],
  ['a card URL', { cardUrl: at(ELSEWHERE, '/card.json') }],
])('sending a stored header somewhere new through %s', (_, move) => {
  test.each([undefined, [{ name: 'x-key' }]])('is refused to one who does not know it (headers: %j)', (headers) => {
    given(registeredWithKey)
      .when(edit({ ...move, headers }, bob, true))
      .thenFails('SecretWouldMove', { header: KEY.name });
  });

  test.each([ada, administrator])('is open to $id, who does', (editor) => {
    given(registeredWithKey).when(edit(move, editor)).thenRecords(move);
  });

  test('is open to anyone who gives a value again', () => {
    given(registeredWithKey)
      .when(edit({ ...move, headers: [{ name: KEY.name, value: sealed('other') }] }, bob))
      .thenRecords(move, { type: 'HeadersChanged' });
  });
});

test("lifting an override is a move to the card's own endpoint", () => {
  given(registered({ headers: [KEY], card: cardAt(ELSEWHERE), endpointUrl: at(HOME) }))
    .when(edit({ endpointUrl: null }, bob))
    .thenFails('SecretWouldMove', { destination: ELSEWHERE });
});

test('having set one header does not let an editor move the others', () => {
  given(registered({ headers: [{ name: 'X-Own', value: sealed('own'), setBy: 'bob' }, KEY] }))
    .when(edit({ endpointUrl: at(ELSEWHERE) }, bob))
    .thenFails('SecretWouldMove', { header: KEY.name });
});

describe('a refresh to a new origin', () => {
  const card = cardAt(ELSEWHERE);

  test.each([undefined, false, 'https://third.example'])('is refused with both addresses, given %s', (confirmation) => {
    given(registeredWithKey)
      .when(refresh(card, ada, confirmation))
      .thenFails('OriginUnconfirmed', { from: [HOME], to: [ELSEWHERE] });
  });

  test.each([true, ELSEWHERE, `${HOME}, ${ELSEWHERE}/`])('is confirmed by %s', (confirmation) => {
    given(registeredWithKey)
      .when(refresh(card, ada, confirmation))
      .thenRecords({ type: 'CardRefreshed', card });
  });

  test('cannot be confirmed by someone who does not know the secret', () => {
    given(registeredWithKey)
      .when(refresh(card, bob, true))
      .thenFails('SecretWouldMove');
  });

  test.each([
    ['there are no credentials', registered()],
    ['an override keeps calls where they are', registered({ headers: [KEY], endpointUrl: at(HOME) })],
  ])('needs no confirmation if %s', (_, history) => {
    given(history).when(refresh(card, bob)).thenRecords({ type: 'CardRefreshed' });
  });
});

describe('a card read over https that names an http endpoint', () => {
  test('needs confirmation, though there are no credentials', () => {
    given(registered())
      .when(refresh(cardAt(PLAIN), bob))
      .thenFails('OriginUnconfirmed', { to: [PLAIN] });
  });

  test('needs it when the override that hid it is lifted', () => {
    given(registered({ card: cardAt(PLAIN), endpointUrl: at(HOME) }))
      .when(edit({ endpointUrl: null }, bob))
      .thenFails('OriginUnconfirmed', { to: [PLAIN] });
  });

  test('needs it only once', () => {
    given(registered({ card: cardAt(PLAIN) }))
      .when(refresh(cardAt(PLAIN, '/v2'), bob))
      .thenRecords({ type: 'CardRefreshed' });
  });
});
