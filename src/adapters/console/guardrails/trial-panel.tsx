import { useMutation } from '@tanstack/react-query';
import { send, type ReplyOf } from '../api/client.js';
import { useFolder } from '../shell/access.js';
import { Button } from '../ui/button.js';
import { Code } from '../ui/code.js';
import { TextArea } from '../ui/fields.js';
import { submitting, useForm } from '../ui/form.js';
import { ErrorNotice, Notice, Warnings } from '../ui/notice.js';
import { Panel } from '../ui/panel.js';

const VERDICTS = {
  passed: ['good', 'It would pass.'],
  redacted: ['warning', 'It would pass, redacted.'],
  blocked: ['bad', 'It would be blocked.'],
} as const;

function Verdict({ outcome, results, problems, redactedText }: ReplyOf<'tryGuardrails'>) {
  const [tone, words] = VERDICTS[outcome];
  return (
    <>
      <Notice tone={tone}>
        <strong>{words}</strong>
        {results.map(({ name, outcome, found }) => (
          <p key={name}>
            {name}: {outcome} {found.length > 0 && `(${found.join(', ')})`}
          </p>
        ))}
      </Notice>
      <Warnings of={problems} />
      {redactedText !== null && <Code text={redactedText} what="the redacted text" />}
    </>
  );
}

export function TrialPanel({ slug }: { slug: string }) {
  const params = { folderKey: useFolder().key, slug };
  const { values: body, bind } = useForm({ text: '' });
  const trial = useMutation({ mutationFn: () => send('tryGuardrails', { params, body }) });
  return (
    <Panel title="Try a text" description="Hooks and judges are asked. The agent is not called.">
      <form className="stack" onSubmit={submitting(trial.mutate)}>
        <TextArea label="Text" required {...bind('text')} />
        <div>
          <Button type="submit" isBusy={trial.isPending}>
            Screen it
          </Button>
        </div>
      </form>
      <ErrorNotice error={trial.error} />
      {trial.data && <Verdict {...trial.data} />}
    </Panel>
  );
}
