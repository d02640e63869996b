import { randomUUID } from 'node:crypto';
import { ApiClient } from '../../adapters/cli/api-client.js';
import { AgentClient } from '../../adapters/cli/call/agent-client.js';
import { Terminal } from '../../adapters/cli/terminal.js';
import { textOf, textPart, type Ids, type TaskState } from '../../domain/a2a/model.js';
import { readResult } from '../../domain/a2a/read-result.js';
import { WRITERS } from '../../domain/a2a/write-wire.js';
import { Secret } from '../../domain/secret.js';

export interface Reply extends Ids {
  readonly text: string;
  readonly state: TaskState | 'unknown' | undefined;
}

const NOWHERE = { write: () => undefined };

/** One identity's client of a gateway. A refusal rejects, with the gateway's message and code. */
export class GatewayClient extends ApiClient {
  constructor(url: string, token: string, { org = 'default', tenant = 'default' } = {}) {
    super(
      { url: url.replace(/\/+$/, ''), org, tenant, folder: '', token: new Secret(token) },
      new Terminal({ stdout: NOWHERE, stderr: NOWHERE }),
    );
  }

  /** Sends a message to a remote or a deployed agent, as the API gave it, and waits for the reply. */
  async call({ a2aUrl }: { readonly a2aUrl: string }, text: string, thread: Ids = {}): Promise<Reply> {
    const [kind, folderKey = '', name = ''] = a2aUrl.replace(/\/+$/, '').split('/').slice(-3);
    const agent = new AgentClient(this.target, {
      folderKey,
      ...(kind === 'remote' ? { slug: name } : { deploymentId: name }),
    });
    for (const endpoint of (await agent.card()).endpoints) {
      const message = { messageId: randomUUID(), role: 'user', parts: [textPart(text)] } as const;
      for await (const wire of agent.request(endpoint, 'send', WRITERS[endpoint.version].send(message, thread))) {
        const { artifacts, message: said, state, taskId, contextId } = readResult(wire);
        const parts = said?.parts ?? artifacts.flatMap((artifact) => artifact.parts);
        return { text: textOf(parts), state, taskId, contextId };
      }
    }
    throw agent.incomplete('ended');
  }
}
