import type { ReactNode } from 'react';
import { Opener } from './dialog.js';
import { FormDialog } from './form.js';

interface Props {
  readonly name: string;
  /** Such as "Delete" or "Revoke". */
  readonly verb: string;
  readonly done: string;
  readonly submit: () => Promise<unknown>;
  readonly onDone?: () => void;
  /** Shows the verb, and not just an icon. */
  readonly isLabelled?: boolean;
  /** What follows from it. */
  readonly children: ReactNode;
}

/** A button that takes something away, once the person has read what that means. */
export function Remover({ name, isLabelled, children, ...form }: Props) {
  const dialog = (
    <FormDialog {...form} title={`${form.verb} ${name}?`} isDangerous>
      <div className="stack">{children}</div>
    </FormDialog>
  );
  return isLabelled ? (
    <Opener icon="trash" dialog={dialog}>
      {form.verb}…
    </Opener>
  ) : (
    <Opener icon="trash" label={`${form.verb} ${name}`} dialog={dialog} />
  );
}
