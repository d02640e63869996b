import type { ReactNode } from 'react';
import { Code, Copyable } from '../ui/code.js';
import { curl, quoted } from '../ui/command.js';
import { Disclosure, Facts, Panel } from '../ui/panel.js';

export interface Callable {
  readonly a2aUrl: string;
  readonly a2aCardUrl: string;
  /** A deployed agent speaks both. */
  readonly versions?: readonly string[];
}

/** A command that sends one message, in a version that the agent speaks. */
export function callCommand({ a2aUrl, versions = ['1.0'] }: Callable): string {
  const isNewer = versions.includes('1.0');
  const message = isNewer
    ? { messageId: 'm1', role: 'ROLE_USER', parts: [{ text: 'Hello' }] }
    : { kind: 'message', messageId: 'm1', role: 'user', parts: [{ kind: 'text', text: 'Hello' }] };
  const request = { jsonrpc: '2.0', id: 1, method: isNewer ? 'SendMessage' : 'message/send', params: { message } };
  return curl(
    a2aUrl,
    '-H "Authorization: Bearer $GATEHOUSE_TOKEN"',
    `-H 'Content-Type: application/json' -H 'A2A-Version: ${isNewer ? '1.0' : '0.3'}'`,
    `-d ${quoted(JSON.stringify(request))}`,
  );
}

export const AddressPanel = ({ agent, more }: { agent: Callable; more: Readonly<Record<string, ReactNode>> }) => (
  <Panel title="Address" description="Give this to any A2A client, with a token of this gateway.">
    <Facts
      of={{
        URL: <Copyable text={agent.a2aUrl} what="URL" />,
        'Card URL': <Copyable text={agent.a2aCardUrl} what="card URL" />,
        ...more,
      }}
    />
    <Disclosure summary="Call it with curl">
      <Code text={callCommand(agent)} what="the command" />
    </Disclosure>
  </Panel>
);
