import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { isUnderWay, isWaiting, textPart, type Part } from '../../../domain/a2a/model.js';
import { VERSIONS } from '../../../domain/a2a/version.js';
import { Button } from '../ui/button.js';
import { Checkbox, Segments } from '../ui/choices.js';
import { useForm } from '../ui/form.js';
import { Empty } from '../ui/states.js';
import type { Card } from './agent-client.js';
import { Composer } from './composer.js';
import { Frames } from './frames.js';
import './playground.css';
import { TurnView } from './turn-view.js';
import { useConversation } from './use-conversation.js';

const MOST_EXAMPLES = 4;

/** It follows what arrives, unless the reader has scrolled back. A new turn takes them to the end again. */
function Following({ label, turns, children }: { label: string; turns: number; children: ReactNode }) {
  const element = useRef<HTMLDivElement>(null);
  const [leftAt, setLeftAt] = useState<number>();
  useLayoutEffect(() => {
    if (leftAt !== turns) element.current?.scrollTo(0, element.current.scrollHeight);
  });
  return (
    <div
      ref={element}
      className="log"
      role="log"
      aria-label={label}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
        setLeftAt(scrollHeight - scrollTop - clientHeight > 40 ? turns : undefined)
      }
    >
      {children}
    </div>
  );
}

export function Conversation({ url, card, slug }: { url: string; card: Card; slug: string | undefined }) {
  const { turns, last, isBusy, ask, cancel, leave, reset } = useConversation();
  const { values, bind } = useForm({ version: card.endpoints[0].version, streams: card.streams, showsFrames: false });
  const offerOf = (version: string) => card.endpoints.find((each) => each.version === version);
  const endpoint = offerOf(values.version) ?? card.endpoints[0];
  const send = (parts: readonly Part[]) => ask({ url, endpoint, streams: values.streams, parts });
  const isOpen = last?.taskId !== undefined && (isUnderWay(last.state) || isWaiting(last.state));

  const examples = card.examples.slice(0, MOST_EXAMPLES).map((example, index) => (
    <Button key={index} onClick={() => send([textPart(example)])}>
      {example}
    </Button>
  ));
  return (
    <div className="playground">
      <section className="panel chat" aria-label="Conversation">
        <header>
          <Segments
            label="A2A version"
            options={VERSIONS.map((value) => ({ value, label: `A2A ${value}`, disabled: !offerOf(value) }))}
            {...bind('version')}
          />
          <Checkbox label="Stream" disabled={!card.streams} {...bind('streams')} />
          <Checkbox label="Raw frames" {...bind('showsFrames')} />
          <Button variant="quiet" icon="plus" disabled={!last} onClick={reset}>
            New conversation
          </Button>
        </header>
        <Following label="Messages" turns={turns.length}>
          {turns.map((turn) => (
            <TurnView key={turn.traceId} turn={turn} isLast={turn === last} slug={slug} />
          ))}
          {!last && (
            <Empty icon="chat" title="Send a first message" action={<div className="row examples">{examples}</div>}>
              The conversation stays on this page until you leave it.
            </Empty>
          )}
        </Following>
        <Composer isBusy={isBusy} onSend={send}>
          {(isOpen || isBusy) && (
            <Button variant="quiet" icon="close" onClick={isOpen ? cancel : leave}>
              {isOpen ? 'Cancel task' : 'Stop waiting'}
            </Button>
          )}
        </Composer>
      </section>
      {values.showsFrames && (
        <section className="panel frames" aria-label="Raw frames">
          <header>
            <h2>Raw frames</h2>
          </header>
          <Following label="Frames" turns={turns.length}>
            {turns.map((turn, index) => (
              <Frames key={turn.traceId} turn={turn} number={index + 1} />
            ))}
            {!last && <p className="muted">Each JSON-RPC request, reply and event will appear here.</p>}
          </Following>
        </section>
      )}
    </div>
  );
}
