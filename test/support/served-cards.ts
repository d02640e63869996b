import { ClientFactory as ClientFactory03 } from 'a2a-v03/client';
import { AgentCard } from 'a2a-v1';
import { ClientFactory } from 'a2a-v1/client';
import { isLegacyAgentCard, parseLegacyAgentCard } from 'a2a-v1/compat/v0_3/client';
import { expect } from 'vitest';

/** A card's text in lower case, less the gateway's own address and the identifiers that clients must echo. */
export const proseOf = (card, url) =>
  JSON.stringify(card, (key, value) => (key === 'uri' || key === 'tenant' ? undefined : value))
    .replaceAll(new URL(url).host, '')
    .toLowerCase();

/** Protocol buffers leave out what has its default value. */
const withoutDefaults = (card) =>
  JSON.parse(JSON.stringify(card, (_, value) => (value === false || value?.length === 0 ? undefined : value)));

/** The official SDKs take the card as one of this version, at this URL, behind the gateway's token alone. */
export async function expectServedAt(url, card, version) {
  expect(isLegacyAgentCard(card)).toBe(version === '0.3');
  const read = version === '0.3' ? parseLegacyAgentCard(card) : AgentCard.fromJSON(card);
  expect([...new Set(read.supportedInterfaces.map((each) => `${each.protocolBinding} ${each.url}`))]).toEqual([
    `JSONRPC ${url}`,
  ]);
  expect(Object.values(read.securitySchemes)).toMatchObject([
    { scheme: { $case: 'httpAuthSecurityScheme', value: { scheme: expect.stringMatching(/^bearer$/i) } } },
  ]);
  expect(read.securityRequirements.map(({ schemes }) => Object.keys(schemes))).toEqual([
    Object.keys(read.securitySchemes),
  ]);
  expect(read.skills.flatMap((skill) => skill.securityRequirements)).toEqual([]);
  expect(read.signatures).toEqual([]);

  if (version === '0.3') {
    expect(Object.keys(card).filter((key) => /supportedInterfaces|securityRequirements/.test(key))).toEqual([]);
    expect(card.capabilities).not.toHaveProperty('extendedAgentCard');
    await new ClientFactory03().createFromAgentCard(card);
  } else {
    // A field that 1.0 does not define would be lost on the way through its codec.
    expect(withoutDefaults(AgentCard.toJSON(read))).toEqual(withoutDefaults(card));
    await new ClientFactory().createFromAgentCard(read);
  }
}
