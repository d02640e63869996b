import fc from 'fast-check';

/** Stands in every part of the agent's own authentication, and in every field that neither version defines. */
const OWN = 'agents-own';

const hosts = fc.oneof(
  fc.domain().map((domain) => `${domain.toLowerCase()}.example`),
  fc.ipV4(),
  fc.constantFrom('localhost', 'bücher.example', '[2001:db8::1]', '[2001:db8:0:0:0:0:0:2]', 'my_agent.internal'),
);

const snakeCased = (value) => {
  if (Array.isArray(value)) return value.map(snakeCased);
  if (value === null || typeof value !== 'object') return value;
  const snake = (key) => (/^[a-z]+([A-Z][a-z]+)+$/.test(key) ? key.replace(/[A-Z]/g, '_$&').toLowerCase() : key);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [snake(key), snakeCased(item)]));
};

/** Any of the fields may be missing, null or of the wrong type. */
const loosely = (fields) =>
  fc.record(
    Object.fromEntries(
      Object.entries(fields).map(([name, arbitrary]) => [
        name,
        fc.oneof({ arbitrary, weight: 6 }, { arbitrary: fc.constantFrom(null, true, [], {}), weight: 1 }),
      ]),
    ),
    { requiredKeys: [], noNullPrototype: true },
  );
const some = (item) => fc.array(item, { maxLength: 2 });

function descriptionNaming(...names) {
  const host = fc.constantFrom(...names, ...names.map((name) => name.toUpperCase()));
  const link = host.chain((name) => fc.constantFrom(`https://${name}`, `http://${name}:8080/a?b=c`, `//${name}/a`));
  const filler = fc.oneof(fc.string({ maxLength: 4 }), fc.constantFrom('见', '\n', 'me@', '(', '.', '%2F'));
  const text = fc.tuple(filler, fc.oneof(host, link), filler).map((parts) => parts.join(''));
  const security = { security: fc.constant([{ [OWN]: [OWN] }]), securityRequirements: fc.constant([{ [OWN]: {} }]) };
  const params = fc.dictionary(text, fc.oneof(text, some(fc.record({ nested: text }))), { maxKeys: 2 });

  return loosely({
    name: text,
    description: text,
    version: text,
    iconUrl: link,
    documentationUrl: link,
    provider: loosely({ organization: text, url: fc.oneof(link, fc.constant('https://provider.test')) }),
    capabilities: loosely({
      streaming: fc.boolean(),
      stateTransitionHistory: fc.boolean(),
      extensions: some(loosely({ uri: link, description: text, params, required: fc.boolean() })),
      [OWN]: text,
    }),
    defaultInputModes: some(text),
    defaultOutputModes: some(text),
    skills: some(
      loosely({
        ...{ id: text, name: text, description: text, tags: some(text), examples: some(text) },
        ...{ inputModes: some(text), outputModes: some(text), [OWN]: link, ...security },
      }),
    ),
    securitySchemes: fc.record({ [OWN]: fc.record({ type: fc.constant('openIdConnect'), openIdConnectUrl: link }) }),
    ...security,
    authentication: fc.constant({ schemes: [OWN] }),
    signatures: fc.constant([{ protected: OWN, signature: OWN }]),
    [OWN]: link,
  });
}

/** A card, the endpoints that it offers, and the `traces` of the agent that must not be served. */
export const cardsWithPlantedHosts = fc.tuple(hosts, hosts).chain(([host, grpcHost]) =>
  fc
    .record({
      description: descriptionNaming(host, grpcHost),
      versions: fc.subarray(['0.3', '1.0'], { minLength: 1 }),
      binding: fc.constantFrom('JSONRPC', 'jsonrpc', 'JSON-RPC'),
      isSnakeCased: fc.boolean(),
    })
    .map(({ description, versions, binding, isSnakeCased }) => {
      const urlOf = (version) => (versions.includes(version) ? `https://${host}:8443/v${version}` : null);
      const card = {
        ...description,
        url: urlOf('0.3'),
        preferredTransport: binding,
        supportedInterfaces: [
          { url: `${grpcHost}:50051`, protocolBinding: 'GRPC', protocolVersion: '1.0' },
          { url: urlOf('1.0'), protocolBinding: binding, protocolVersion: '1.0' },
        ],
      };
      return {
        card: isSnakeCased ? snakeCased(card) : card,
        endpoints: Object.fromEntries(versions.map((version) => [version, new URL(urlOf(version)).href])),
        traces: [host, grpcHost, OWN].map((trace) => trace.replace(/[[\]]/g, '')),
      };
    }),
);
