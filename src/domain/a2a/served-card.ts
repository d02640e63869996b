import { isObject, type JsonObject } from '../json/parse.js';
import { hasUserInfo, parseHttpUrl } from '../network/address.js';
import { CardFields, mapText } from './card-fields.js';
import { HostScrubber } from './host-scrubber.js';
import type { Version } from './version.js';

/** How the gateway presents one agent. */
export interface Presentation {
  /** The agent's address at the gateway. */
  readonly url: string;
  readonly interfaces: readonly { readonly version: Version; readonly tenant: string | undefined }[];
  /** Upstream addresses to hide, besides those that the card lists. */
  readonly hidden: readonly string[];
  /** For a card that has none of its own. */
  readonly name: string;
  readonly description: string;
  readonly pushNotifications: boolean;
}

const SCHEME = 'gatehouse';
const SCHEME_DESCRIPTION = 'A token issued by the gateway';

/** The fields that both versions share. Anything not named here is left out. */
function describe(card: CardFields, scrub: HostScrubber, fallback: Presentation) {
  const text = (fields: CardFields, name: string) => {
    const value = fields.text(name);
    return value && scrub.text(value);
  };
  const texts = (fields: CardFields, name: string) => fields.texts(name)?.map((each) => scrub.text(each));
  const link = (fields: CardFields, name: string) => {
    const given = fields.text(name) ?? '';
    const url = parseHttpUrl(given);
    // A relative link is on the agent's host too.
    const isElsewhere = url ? !hasUserInfo(url) : /^data:image\//i.test(given);
    return isElsewhere && !scrub.names(`${given} ${url?.href ?? ''}`) ? given : undefined;
  };
  const provider = card.object('provider');
  const [organization, providerUrl] = [text(provider, 'organization'), link(provider, 'url')];
  const capabilities = card.object('capabilities');
  const extensions = capabilities.objects('extensions').flatMap((extension) => {
    const [uri, params] = [extension.text('uri'), extension.value('params')];
    if (uri === undefined) return [];
    const description = text(extension, 'description');
    return {
      uri,
      description,
      required: extension.flag('required'),
      params: isObject(params) ? mapText(params, (each) => scrub.text(each)) : undefined,
    };
  });

  return {
    name: text(card, 'name') ?? scrub.text(fallback.name),
    description: text(card, 'description') ?? scrub.text(fallback.description),
    version: text(card, 'version') ?? '0.0.0',
    // Both versions require a provider to have both fields.
    provider: organization && providerUrl ? { organization, url: providerUrl } : undefined,
    iconUrl: link(card, 'iconUrl'),
    documentationUrl: link(card, 'documentationUrl'),
    capabilities: {
      streaming: capabilities.flag('streaming'),
      pushNotifications: fallback.pushNotifications && capabilities.flag('pushNotifications'),
      extensions: extensions.length > 0 ? extensions : undefined,
    },
    defaultInputModes: texts(card, 'defaultInputModes') ?? ['text/plain'],
    defaultOutputModes: texts(card, 'defaultOutputModes') ?? ['text/plain'],
    skills: card.objects('skills').map((skill, index) => {
      const id = text(skill, 'id') ?? text(skill, 'name') ?? `skill-${index + 1}`;
      return {
        id,
        name: text(skill, 'name') ?? id,
        description: text(skill, 'description') ?? '',
        tags: texts(skill, 'tags') ?? [],
        examples: texts(skill, 'examples'),
        inputModes: texts(skill, 'inputModes'),
        outputModes: texts(skill, 'outputModes'),
      };
    }),
  };
}

/** The card that callers see: the agent's abilities, at the gateway's address and behind its authentication. */
export function servedCard(published: JsonObject, presentation: Presentation, version: Version) {
  const { url, interfaces, hidden } = presentation;
  const card = new CardFields(published);
  const common = describe(card, new HostScrubber(published, hidden, url), presentation);
  const capabilities = card.object('capabilities');
  const hasExtendedCard = capabilities.flag('extendedAgentCard') || card.flag('supportsAuthenticatedExtendedCard');

  if (version === '0.3') {
    return {
      protocolVersion: '0.3.0',
      ...common,
      url,
      preferredTransport: 'JSONRPC',
      capabilities: { ...common.capabilities, stateTransitionHistory: capabilities.flag('stateTransitionHistory') },
      securitySchemes: { [SCHEME]: { type: 'http', scheme: 'bearer', description: SCHEME_DESCRIPTION } },
      security: [{ [SCHEME]: [] }],
      supportsAuthenticatedExtendedCard: hasExtendedCard,
    };
  }
  return {
    ...common,
    supportedInterfaces: interfaces.map(({ version, tenant }) => ({
      url,
      protocolBinding: 'JSONRPC',
      protocolVersion: version,
      tenant,
    })),
    capabilities: { ...common.capabilities, extendedAgentCard: hasExtendedCard },
    securitySchemes: { [SCHEME]: { httpAuthSecurityScheme: { scheme: 'Bearer', description: SCHEME_DESCRIPTION } } },
    securityRequirements: [{ schemes: { [SCHEME]: { list: [] } } }],
  };
}
