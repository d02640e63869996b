import { afterAll, beforeAll, beforeEach, expect } from 'vitest';
import { codeOf } from './a2a.js';
import { unique } from './api.js';
import { startGateway } from './gateway.js';
import { startMockAgent } from './mock-agent.js';

/** One gateway for a test file, and for each of its tests a new folder and a new mock agent. */
export function useScene(options = {}) {
  const scene = {
    gateway: undefined,
    admin: undefined,
    folder: '',
    upstream: undefined,
    /** Tries a registration in the folder, and resolves to the reply whatever it is. */
    register: (fields, client = scene.admin) =>
      client.post(`/folders/${scene.folder}/agents`, { slug: unique('agent'), name: unique('Agent'), ...fields }),
    /** Registers the mock agent by its card's URL. */
    newAgent: (fields = {}, client = scene.admin) =>
      client.newAgent(scene.folder, { agentCardUrl: scene.upstream.cardUrl, ...fields }),
    newUser: (...roles) => scene.admin.newUser(scene.folder, roles),
    agents: async () => (await scene.admin.get(`/folders/${scene.folder}/agents`)).body.items,
  };

  beforeAll(async () => {
    scene.gateway = await startGateway(options);
    scene.admin = scene.gateway.admin;
  });
  afterAll(() => scene.gateway.stop());
  beforeEach(async ({ onTestFinished }) => {
    [scene.folder, scene.upstream] = await Promise.all([scene.admin.newFolder(), startMockAgent()]);
    onTestFinished(scene.upstream.stop);
  });
  return scene;
}

/** The reply is an error with this status and stable code, whose text says each of these things. */
export function expectRefusal(reply, status, code, ...mentions) {
  expect([reply.status, codeOf(reply)], reply.text).toEqual([status, code]);
  for (const mention of mentions) expect(reply.text).toContain(mention);
}
