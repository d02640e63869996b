import { randomUUID } from 'node:crypto';
import { sendJson, startMockAgent } from './mock-agent.js';

const ASSETS = '/acme/prod/orchestrator_/odata/Assets/UiPath.Server.Configuration.OData';
const CONNECTION = /^\/acme\/prod\/connections_\/api\/v1\/Connections\/([^/]+)(\/token)?$/;
const BLANK = { StringValue: '', BoolValue: false, IntValue: 0, SecretValue: null, CredentialPassword: null };

/**
 * Answers as UiPath's published SDKs and API description say that a tenant does. It is not UiPath, and has never been
 * compared with it. `requests` are those to the tenant, and `signIns` those for a token.
 */
export async function startUipathStandIn() {
  const server = await startMockAgent();
  const [assets, connections] = [[], new Map()];

  function signIn({ bytes }) {
    const form = Object.fromEntries(new URLSearchParams(bytes.toString()));
    uipath.signIns.push(form);
    if (form.grant_type !== 'client_credentials') return [400, { error: 'unsupported_grant_type' }];
    if (form.client_id !== 'gateway' || form.client_secret !== uipath.secret) return [400, { error: 'invalid_client' }];
    const token = `MARKER-operator-${randomUUID()}`;
    uipath.tokens.add(token);
    return [200, { access_token: token, token_type: 'Bearer', expires_in: uipath.tokenSeconds }];
  }

  const assetNamed = (folder, name) =>
    assets.findLast((each) => each.folder === folder && each.fields.Name.toLowerCase() === name.toLowerCase());

  function listAssets(folder, query) {
    const [, literal] = /^Name eq '((?:[^']|'')*)'$/.exec(query.get('$filter')) ?? [];
    if (literal === undefined || [...query.keys()].join() !== '$filter,$top') return [400, { message: 'Bad query' }];
    const asset = assetNamed(folder, literal.replaceAll("''", "'"));
    return [200, { value: asset ? [{ ...asset.fields, SecretValue: null, CredentialPassword: null }] : [] }];
  }

  function readAsset(folder, { assetName }) {
    const asset = assetNamed(folder, assetName);
    if (!asset) return [404, { message: 'No such asset' }];
    return asset.fields.AllowDirectApiAccess ? [200, asset.fields] : [403, { message: 'A robot key is needed' }];
  }

  // Like the service, it finds a connection by its id alone, whatever folder the request names.
  function readConnection(id, wantsToken) {
    const connection = connections.get(id.toLowerCase());
    if (!connection) return [404, { message: 'No such connection' }];
    const { folder, state, token, expiresIn, isForbidden } = connection;
    if (isForbidden) return [403, { message: 'Forbidden' }];
    if (!wantsToken) return [200, { id, name: 'A connection', state, folder: folder && { key: folder } }];
    return token ? [200, { accessToken: token, tokenType: 'Bearer', expiresIn }] : [400, { code: 'CNS1021' }];
  }

  function answer(request) {
    const { pathname, searchParams } = new URL(request.url, server.origin);
    const route = `${request.method} ${pathname}`;
    if (route === 'POST /identity_/connect/token') return signIn(request);
    uipath.requests.push(request);
    if (!uipath.tokens.has(request.headers.authorization?.replace('Bearer ', ''))) return [401, {}];
    const folder = request.headers['x-uipath-folderkey'];
    if (uipath.forbiddenFolders.has(folder)) return [403, { message: 'Forbidden' }];
    if (route === `GET ${ASSETS}.GetFiltered`) return listAssets(folder, searchParams);
    if (route === `POST ${ASSETS}.GetRobotAssetByNameForRobotKey`) return readAsset(folder, request.json);
    const [, id, token] = CONNECTION.exec(pathname) ?? [];
    return id && request.method === 'GET' ? readConnection(id, token) : [404, {}];
  }

  server.onGet = server.onCall = (request, response) => {
    const [status, body] = uipath.intercept(request) ?? answer(request);
    sendJson(response, body, status);
  };

  const uipath = {
    url: `${server.origin}/acme/prod`,
    secret: 'MARKER-client secret&=+%',
    tokens: new Set(),
    tokenSeconds: 3600,
    forbiddenFolders: new Set(),
    signIns: [],
    requests: [],
    /** May answer a request in its place, with `[status, body]`. */
    intercept: () => undefined,
    /** The flags and variables that point a gateway at it. */
    get flags() {
      return { 'uipath-url': uipath.url, 'uipath-client-id': 'gateway' };
    },
    get env() {
      return { GATEHOUSE_UIPATH_CLIENT_SECRET: uipath.secret };
    },

    putAsset: (folder, fields) =>
      void assets.push({ folder, fields: { ...BLANK, AllowDirectApiAccess: true, ...fields } }),
    putConnection(folder, fields) {
      const id = randomUUID();
      connections.set(id, { folder, state: 'Enabled', ...fields });
      return id;
    },
    stop: server.stop,
  };
  return uipath;
}
