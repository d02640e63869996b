import type { ReactNode } from 'react';
import { Redirect, Route, Switch } from 'wouter';
import { LinkButton } from '../ui/button.js';
import { Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { useAccess } from './access.js';
import { isOpenTo, linkTo, patternOf, SECTIONS } from './sections.js';

const DeadEnd = ({ title, children }: { title: string; children: ReactNode }) => (
  <Page title={title}>
    <Empty icon="lock" title="There is nothing to show here" action={<LinkButton to="/">Go to the start</LinkButton>}>
      {children}
    </Empty>
  </Page>
);

export function Pages() {
  const access = useAccess();
  const { folder } = access;
  const first = SECTIONS.find((section) => isOpenTo(access, section));
  const start = first && <Redirect to={linkTo(first, folder?.key)} replace />;

  const routes = SECTIONS.flatMap((section) =>
    Object.entries(section.pages).map(([pattern, Content]) => (
      <Route key={patternOf(section) + pattern} path={patternOf(section) + pattern}>
        {({ folderKey }: { folderKey?: string }) => {
          if (folderKey !== undefined && folderKey !== folder?.key)
            return <DeadEnd title="No such folder">The folder does not exist, or you are not a member of it.</DeadEnd>;
          if (isOpenTo(access, section)) return <Content />;
          return <DeadEnd title={section.label}>Your roles do not include this. An administrator can add it.</DeadEnd>;
        }}
      </Route>
    )),
  );
  return (
    <Switch>
      <Route path="/">{start}</Route>
      {routes}
      <Route path="/folders/:folderKey">{start}</Route>
      <Route>
        <DeadEnd title="No such page">The link may be mistyped.</DeadEnd>
      </Route>
    </Switch>
  );
}
