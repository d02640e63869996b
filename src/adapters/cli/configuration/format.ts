import * as t from 'io-ts';
import { textOfUpTo } from '../../../application/api/common.js';
import { schemaOf } from '../../../application/api/json-schema.js';
import { routes } from '../../../application/api/routes.js';
import { listOf, matching, nullable, oneOf, struct } from '../../../domain/codec.js';
import { Name } from '../../../domain/names.js';

// The file's entries are the API's request bodies, with names in place of ids and references in place of secrets.

const entries = <C extends t.Mixed>(entry: C) => listOf(entry, 1_000_000);

const without = <Fields extends t.Props, Left extends keyof Fields>(fields: Fields, ...left: Left[]) =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => !left.includes(name as Left))) as Omit<Fields, Left>;

/** Capitals only, so that a secret which was pasted here by mistake is refused without being repeated. */
const Variable = matching(
  'the name of a variable, in capitals, digits and underscores, that does not begin with GATEHOUSE_',
  /^(?!GATEHOUSE_)[A-Z_][A-Z0-9_]{0,999}$/,
);
const Path = textOfUpTo(4096);
const prefix = t.string;
const FROM = '{env: NAME}, with NAME in capitals and not GATEHOUSE_…, or {file: PATH}';

const references = [
  struct({ env: Variable }, { prefix, ifUnset: oneOf(['keep']) }),
  struct({ file: Path }, { prefix }),
] as const;
export const Reference = t.union([...references], `a reference to a secret: ${FROM}`);
export type Reference = t.TypeOf<typeof Reference>;

const TextOrReference = t.union([t.string, ...references], `text, or ${FROM}`);
const Url = t.union([t.string, struct({ url: t.string, query: Reference })], 'a URL, or {url, query: a reference}');
export type Url = t.TypeOf<typeof Url>;

const Identity = struct(routes.createUser.body.required, routes.switchUser.body.required);
const Member = struct(routes.setFolderMember.body.required, {
  user: Name,
  application: Name,
  subject: t.string,
  issuer: t.string,
});
const grants = { members: entries(Member), groupMappings: entries(routes.setFolderGroupMapping.body) };

const asset = routes.createAsset.body;
const Asset = struct(
  {
    ...asset.required,
    value: t.union(
      [
        ...TextOrReference.types,
        t.boolean,
        t.number,
        struct({ username: t.string, password: Reference }),
        listOf(struct({ key: t.string, value: t.string }), 100),
      ],
      `text, {username, password: a reference}, a list of {key, value}, or ${FROM}`,
    ),
  },
  asset.optional,
);

const connection = routes.createConnection.body;
const Connection = struct(connection.required, {
  ...without(connection.optional, 'personal'),
  tokenUrl: Url,
  clientSecret: nullable(Reference),
});

const agent = routes.registerAgent.body;
const guardrail = agent.optional.guardrails.type;
const Guardrail = struct(guardrail.required, {
  ...without(guardrail.optional, 'needsReentry'),
  url: Url,
  baseUrl: Url,
  apiKey: nullable(Reference),
});
const Agent = struct(agent.required, {
  ...without(agent.optional, 'connectionId', 'relayId', 'confirmOrigin'),
  agentCardUrl: Url,
  agentCardFile: Path,
  endpointUrl: nullable(Url),
  headers: listOf(struct({ name: t.string, value: TextOrReference })),
  connection: nullable(t.union([Name, struct({ folder: Name, name: Name })], 'a name, or {folder, name}')),
  relay: nullable(Name),
  guardrails: listOf(Guardrail, 32),
});

const deployment = routes.createDeployment.body;
const { runtime } = deployment.required;
const Deployment = struct(
  {
    ...deployment.required,
    runtime: struct(runtime.required, { ...runtime.optional, baseUrl: Url, apiKey: nullable(Reference) }),
  },
  deployment.optional,
);

const Folder = struct(routes.createFolder.body.required, {
  ...grants,
  assets: entries(Asset),
  connections: entries(Connection),
  agents: entries(Agent),
  deployments: entries(Deployment),
});

export const Configuration = struct(
  {},
  {
    roles: entries(routes.createRole.body),
    users: entries(Identity),
    applications: entries(Identity),
    ...grants,
    relays: entries(struct({ name: Name, folders: listOf(Name) })),
    folders: entries(Folder),
  },
);
export type Configuration = t.TypeOf<typeof Configuration>;
export type FolderEntry = t.TypeOf<typeof Folder>;
export type MemberEntry = t.TypeOf<typeof Member>;
export type AssetEntry = t.TypeOf<typeof Asset>;
export type ConnectionEntry = t.TypeOf<typeof Connection>;
export type AgentEntry = t.TypeOf<typeof Agent>;
export type DeploymentEntry = t.TypeOf<typeof Deployment>;

/** Top-level fields that are passed over: one for editors, and any number to hold YAML anchors. */
export const IGNORED_FIELD = /^(\$schema$|x-)/;

export const SCHEMA = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  title: "A Gatehouse tenant's configuration",
  ...schemaOf(Configuration),
  patternProperties: { [IGNORED_FIELD.source]: {} },
};
