import { useState, type ReactNode, type SyntheticEvent } from 'react';
import { problemIn } from '../api/gateway.js';
import { useAction } from '../api/hooks.js';
import { Button } from './button.js';
import { Dialog, useDialog, type DialogProps } from './dialog.js';
import { ErrorNotice, Notice } from './notice.js';
import { toast } from './toast.js';

export interface Bound<Value> {
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

export interface Form<Values> {
  readonly values: Values;
  readonly set: (changes: Partial<Values>) => void;
  readonly bind: <Name extends keyof Values>(name: Name) => Bound<Values[Name]>;
}

export function useForm<Values extends object>(initial: Values): Form<Values> {
  const [values, setValues] = useState(initial);
  const set = (changes: Partial<Values>) => setValues((last) => ({ ...last, ...changes }));
  return {
    values,
    set,
    bind: (name) => ({ value: values[name], onChange: (value) => setValues((last) => ({ ...last, [name]: value })) }),
  };
}

export const submitting = (submit: () => void) => (event: SyntheticEvent) => {
  event.preventDefault();
  submit();
};

/** Why a change was refused. If it was for want of a confirmation, the person can give that for just what was named. */
export function Refused({ error, onConfirm }: { error: Error | null; onConfirm: (destinations: string) => void }) {
  const { destinations, detail = '' } = problemIn(error) ?? {};
  if (!destinations) return <ErrorNotice error={error} />;
  return (
    <Notice
      tone="warning"
      action={<Button onClick={() => onConfirm(destinations.join(','))}>Trust and continue</Button>}
    >
      {detail.replace(/ If (that is right|you trust).*/, '')} Continue only if you trust that address.
    </Notice>
  );
}

interface FormDialogProps<Result> extends DialogProps {
  /** The words on its button. */
  readonly verb: string;
  readonly isDangerous?: boolean;
  /** It is given destinations once the person has confirmed them. */
  readonly submit: (confirmed: string | undefined) => Promise<Result>;
  /** Said when it has worked. */
  readonly done?: string;
  readonly onDone?: (result: Result) => void;
  /** The dialog that follows it. */
  readonly next?: (result: Result) => ReactNode;
}

/** A dialog that makes one change. With only a sentence in it, it asks for confirmation. */
export function FormDialog<Result>({
  verb,
  isDangerous,
  submit,
  done,
  onDone,
  next,
  ...dialog
}: FormDialogProps<Result>) {
  const show = useDialog();
  const action = useAction(submit, (result) => {
    if (done) toast(done);
    if (next) show(next(result));
    onDone?.(result);
  });
  // It closes once the page behind it is up to date.
  const run = (confirmed?: string) =>
    action.isPending || action.mutate(confirmed, { onSuccess: () => next ?? show(null) });
  return (
    <form onSubmit={submitting(run)}>
      <Dialog
        {...dialog}
        closeLabel="Cancel"
        outcome={<Refused error={action.error} onConfirm={run} />}
        actions={
          <Button type="submit" variant={isDangerous ? 'danger' : 'primary'} isBusy={action.isPending}>
            {verb}
          </Button>
        }
      />
    </form>
  );
}
