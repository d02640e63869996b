import { createContext, Fragment, use, useEffect, useRef, useState, type ReactNode } from 'react';
import { Button, IconButton, type ButtonProps } from './button.js';

const DialogContext = createContext<(dialog: ReactNode) => void>(() => undefined);

/** Gives the function that shows a dialog in place of any other, or with `null` closes it. */
export const useDialog = () => use(DialogContext);

/** Dialogs live here, and not with their buttons, so that a secret stays on screen while the list behind it changes. */
export function DialogHost({ place, children }: { place: string; children: ReactNode }) {
  const element = useRef<HTMLDialogElement>(null);
  const [shown, setShown] = useState<{ dialog: ReactNode; place: string; serial: number }>();
  if (shown && shown.place !== place) setShown(undefined);
  const show = (dialog: ReactNode) =>
    setShown((last) => (dialog ? { dialog, place, serial: (last?.serial ?? 0) + 1 } : undefined));

  useEffect(() => {
    if (!shown) {
      element.current?.close();
      // Its button may have gone, with the row that it removed.
      if (document.activeElement === document.body) document.querySelector('main')?.focus({ preventScroll: true });
      return;
    }
    element.current?.showModal();
    const first = element.current?.querySelector<HTMLElement>('.body :is(input, select, textarea):enabled');
    (first ?? element.current?.querySelector<HTMLElement>('footer button'))?.focus();
  }, [shown]);

  return (
    <DialogContext value={show}>
      {children}
      <dialog
        ref={element}
        aria-labelledby="dialog-title"
        onClose={({ currentTarget }) => currentTarget.open || show(null)}
      >
        <Fragment key={shown?.serial}>{shown?.dialog}</Fragment>
      </dialog>
    </DialogContext>
  );
}

export interface DialogProps {
  readonly title: string;
  readonly isWide?: boolean;
  readonly children: ReactNode;
}

export function Dialog(props: DialogProps & { closeLabel?: string; actions?: ReactNode; outcome?: ReactNode }) {
  const show = useDialog();
  return (
    <div className="dialog" data-wide={props.isWide}>
      <header>
        <h2 id="dialog-title">{props.title}</h2>
        <IconButton icon="close" label="Close dialog" onClick={() => show(null)} />
      </header>
      <div className="body stack" tabIndex={0} role="group" aria-labelledby="dialog-title">
        {props.children}
      </div>
      {props.outcome}
      <footer>
        <Button onClick={() => show(null)}>{props.closeLabel ?? 'Close'}</Button>
        {props.actions}
      </footer>
    </div>
  );
}

/** A button that opens a dialog. With a `label` in place of children, it shows only its icon. */
export function Opener({ dialog, label, ...button }: ButtonProps & { dialog: ReactNode; label?: string }) {
  const show = useDialog();
  const props = { ...button, onClick: () => show(dialog) };
  return label && button.icon ? <IconButton {...props} icon={button.icon} label={label} /> : <Button {...props} />;
}

/** A page's main action. */
export const Adder = (props: { dialog: ReactNode; children: ReactNode }) => (
  <Opener variant="primary" icon="plus" {...props} />
);
