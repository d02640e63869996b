import { useState } from 'react';
import { CHECKPOINT_TAG, type Verdict } from '../../../application/api/proof-routes.js';
import { download, send } from '../api/client.js';
import { useAction } from '../api/hooks.js';
import { Button } from '../ui/button.js';
import { Code } from '../ui/code.js';
import { TextArea } from '../ui/fields.js';
import { count, counted } from '../ui/figures.js';
import { submitting } from '../ui/form.js';
import { ErrorNotice, Notice, Warnings } from '../ui/notice.js';
import { Panel } from '../ui/panel.js';
import { saveFile } from '../ui/save-file.js';
import type { Where } from './history-pages.js';

/** More than a checkpoint's length, and less than the gateway takes for one. */
const LONGEST = 500;

/** Each with whatever follows it, which the gateway passes over. Text without any must not count as agreeing. */
function checkpointsIn(text: string): string[] {
  const [, ...found] = text.replace(/\s+/g, ' ').split(CHECKPOINT_TAG);
  if (found.length === 0 && text.trim() !== '') {
    throw new Error(`This text holds no checkpoint. One is eight words, of which the first is ${CHECKPOINT_TAG}.`);
  }
  return found.map((rest) => CHECKPOINT_TAG + rest.slice(0, LONGEST));
}

function Finding({ verdict }: { verdict: Verdict }) {
  const { ok, problem, events, signedEvents = 0, witnessedEvents = 0, checkpoint, caveats } = verdict;
  if (!ok) return <Notice tone="bad">{problem}</Notice>;
  return (
    <>
      <Notice tone="good">
        <strong>The history is whole:</strong> {counted(events, 'event')}, of which a checkpoint covers{' '}
        {count(signedEvents)}.{' '}
        {witnessedEvents > 0
          ? `It agrees with your checkpoints, the newest of which covers ${counted(witnessedEvents, 'event')}.`
          : 'Only a checkpoint that you kept can rule out that the whole store was set back.'}
      </Notice>
      <Warnings of={caveats} />
      {checkpoint && (
        <div className="field">
          <strong>Keep this checkpoint away from the store, for next time</strong>
          <Code text={checkpoint} what="the checkpoint" />
        </div>
      )}
    </>
  );
}

function Verification() {
  const [kept, setKept] = useState('');
  const verify = useAction(() => send('verifyHistory', { body: { checkpoints: checkpointsIn(kept) } }));
  return (
    <Panel title="Verify" description="The gateway checks every event, stored value and checkpoint.">
      <form className="stack" onSubmit={submitting(() => verify.mutate())}>
        <TextArea
          label="Checkpoints that you kept"
          hint="Optional. Paste any text that has them in it."
          className="mono"
          value={kept}
          onChange={setKept}
        />
        <div className="row">
          <Button type="submit" variant="primary" icon="shield" isBusy={verify.isPending}>
            {verify.isPending ? 'Verifying…' : 'Verify the history'}
          </Button>
        </div>
      </form>
      <ErrorNotice error={verify.error} />
      {verify.data && <Finding verdict={verify.data} />}
    </Panel>
  );
}

function Export({ folderKey }: Where) {
  const save = useAction(async (format: 'jsonl' | 'csv' | 'pem') => {
    if (format === 'pem') return saveFile('key.pem', (await send('getPublicKey', {})).publicKey);
    saveFile(`history.${format}`, await download('exportHistory', { query: { format, folderKey } }));
  });
  const button = (label: string, format: Parameters<typeof save.mutate>[0]) => (
    <Button icon="download" isBusy={save.isPending} onClick={() => save.mutate(format)}>
      {label}
    </Button>
  );
  return (
    <Panel title="Export" description={`The ${folderKey ? 'folder' : 'tenant'}'s changes, signed and without secrets.`}>
      <div className="row">
        {button('JSON Lines', 'jsonl')}
        {button('CSV', 'csv')}
        {button('Public key', 'pem')}
      </div>
      <ErrorNotice error={save.error} />
      <p>A verification here is the gateway's own word. An export can be checked without it:</p>
      <Code text="gatehouse audit verify --file history.jsonl --public-key key.pem" what="the command" />
    </Panel>
  );
}

export const Proof = ({ folderKey }: Where) => (
  <div className="grid">
    <Verification />
    <Export folderKey={folderKey} />
  </div>
);
