import type { ReactNode } from 'react';
import { Code } from './code.js';
import { Dialog } from './dialog.js';
import { Notice } from './notice.js';

/** A secret that the gateway has just made, and keeps only a hash of. */
export const ShownOnce = (props: { title: string; what: string; secret: string; children?: ReactNode }) => (
  <Dialog title={props.title} closeLabel="Done">
    <Notice tone="warning">Copy {props.what} now. It is not shown again.</Notice>
    <Code text={props.secret} what={props.what} />
    {props.children}
  </Dialog>
);
