import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { call, openCall, rpc, sendMessage } from './a2a.js';
import { unique } from './api.js';
import { anotherServer } from './credentials.js';

/** A deployed agent, with its `path` in the API. It echoes, unless the fields say otherwise. */
export async function deploy(client, folder, fields = {}) {
  const given = { name: unique('Agent'), runtime: { kind: 'echo' }, ...fields };
  const { status, body, text } = await client.post(`/folders/${folder}/deployments`, given);
  expect(status, text).toBe(201);
  return { ...body, path: `/folders/${folder}/deployments/${body.id}` };
}

export const saying = (text, more = {}) => sendMessage('0.3', { parts: [{ kind: 'text', text }], ...more });
export const withConfiguration = (request, configuration) => ({
  ...request,
  params: { ...request.params, configuration },
});
export const streamed = (request) => ({
  ...request,
  method: request.method === 'SendMessage' ? 'SendStreamingMessage' : 'message/stream',
});

export const wordsIn = ({ parts }) => parts.map(({ text }) => text).join('');
export const eventsIn = (text) => [...text.matchAll(/^data: (.*)$/gm)].map(([, json]) => JSON.parse(json));

/** One caller's requests to one deployed agent. All but `post` and `open` must succeed. */
export function talk({ a2aUrl }, { token }) {
  const post = (request, headers?) => call(a2aUrl, token, request, headers);
  const ask = async (request, headers?) => {
    const { body, text } = await post(request, headers);
    expect(body?.result, text).toBeDefined();
    return body.result;
  };
  return {
    post,
    ask,
    open: (request, init?) => openCall(a2aUrl, token, request, {}, init),
    say: (text, more?) => ask(saying(text, more)),
    /** Resolves as soon as the message is stored. */
    begin: (text, more?) => ask(withConfiguration(saying(text, more), { blocking: false })),
    get: (id, historyLength?) => ask(rpc('tasks/get', { id, historyLength })),
    cancel: (id) => ask(rpc('tasks/cancel', { id })),
    list: (params = {}) => ask(rpc('ListTasks', params)),
    history: async (id) => (await ask(rpc('tasks/get', { id }))).history.map(wordsIn),
  };
}

export const sse = (response, ...documents) => {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const each of documents) response.write(`data: ${typeof each === 'string' ? each : JSON.stringify(each)}\n\n`);
  return response;
};

export const delta = (fields, reason = null) => ({ choices: [{ index: 0, delta: fields, finish_reason: reason }] });

/** What a scripted model can do with a request. */
export const says =
  (...pieces) =>
  (_, response) =>
    sse(response, ...pieces.map((content) => delta({ content })), delta({}, 'stop'), '[DONE]').end();

export const asks =
  (...calls) =>
  (_, response) => {
    const pieces = calls.flatMap(([name, message], index) => {
      const json = JSON.stringify({ message });
      return [
        { index, id: randomUUID(), type: 'function', function: { name, arguments: json.slice(0, 5) } },
        { index, function: { arguments: json.slice(5) } },
      ];
    });
    sse(response, ...pieces.map((piece) => delta({ tool_calls: [piece] })), delta({}, 'tool_calls'), '[DONE]').end();
  };

/** Repeats the last thing that it was told, such as a tool's result. */
export const reports = (request, response) => says(request.json.messages.at(-1).content)(request, response);

/** A model endpoint that takes the next step of its script for each request, and reports once that has run out. */
export async function startModel() {
  const model = await anotherServer();
  model.script = [];
  model.onCall = (request, response) => (model.script.shift() ?? reports)(request, response);
  model.runtime = { kind: 'openai', baseUrl: `${model.origin}/v1`, model: 'scripted' };
  /** Makes the next request wait after its first word. Resolves, once it has come, to its response and its closing. */
  model.stall = () =>
    new Promise((resolve) =>
      model.script.push((_, response) => {
        const closed = new Promise((onClose) => response.on('close', onClose));
        resolve({
          closed,
          finish: (...pieces) => says(...pieces)(_, response),
          response: sse(response, delta({ content: 'Well' })),
        });
      }),
    );
  return model;
}
