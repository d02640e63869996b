import { randomUUID } from 'node:crypto';
import { routed } from './route.js';

export const unique = (prefix) => `${prefix}-${randomUUID().slice(0, 8)}`;

/** A reply read to its end. `body` is its JSON, if it is JSON. */
export async function replyOf(response) {
  const text = await response.text();
  const isJson = /[/+]json/.test(response.headers.get('content-type') ?? '') && text !== '';
  return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
}

function succeeded({ status, body, text }) {
  if (status >= 300) throw new Error(`Test set-up failed with ${status}: ${text}`);
  return body;
}

/** Posts a form to the token endpoint. */
export const requestToken = async (url, fields, headers = {}) =>
  replyOf(
    await fetch(`${url}/identity_/connect/token`, { method: 'POST', headers, body: new URLSearchParams(fields) }),
  );

export const exchangeSecret = (url, { clientId, clientSecret }) =>
  requestToken(url, { grant_type: 'client_credentials', client_id: clientId, client_secret: clientSecret });

/** The management API, with shortcuts for setting up a test. The shortcuts throw unless they succeed. */
export function apiClient(url, token, tenant) {
  const send =
    (method) =>
    async (path, body?, headers = {}) =>
      replyOf(
        await fetch(`${url}/${tenant}/api/v1${path}`, {
          method,
          headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
          body: body === undefined ? undefined : JSON.stringify(await routed(url, path, body)),
        }),
      );

  const api = {
    token,
    get: send('GET'),
    post: send('POST'),
    put: send('PUT'),
    patch: send('PATCH'),
    delete: send('DELETE'),

    /** Resolves to the folder's key. */
    newFolder: async () => succeeded(await api.post('/folders', { name: unique('folder') })).key,

    /** A user with a token, and with these roles in the folder if one is given. It is an API client too. */
    async newUser(folderKey?, roles = ['Automation User']) {
      const { id, name } = succeeded(await api.post('/users', { name: unique('user') }));
      if (folderKey) succeeded(await api.put(`/folders/${folderKey}/members/${id}`, { roles }));
      const issued = succeeded(await api.post(`/users/${id}/tokens`, { name: 'test' }));
      return { ...apiClient(url, issued.token, tenant), id, name, tokenId: issued.id };
    },

    /** The same for an application, whose `token` is a short-lived one for its `clientSecret`. */
    async newApplication(folderKey?, roles = ['Automation User']) {
      const application = succeeded(await api.post('/applications', { name: unique('application') }));
      if (folderKey) succeeded(await api.put(`/folders/${folderKey}/members/${application.id}`, { roles }));
      const issued = succeeded(await exchangeSecret(url, application));
      return { ...apiClient(url, issued.access_token, tenant), ...application };
    },

    /** The registered agent, with its `path` in this API. */
    async newAgent(folderKey, fields) {
      const slug = unique('agent');
      const agent = succeeded(await api.post(`/folders/${folderKey}/agents`, { slug, name: slug, ...fields }));
      return { ...agent, path: `/folders/${folderKey}/agents/${agent.slug}` };
    },
  };
  return api;
}
