import type { ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { CONSOLE_RETURN_PATH } from '../../../application/api/connection-routes.js';
import { AuthorizedPage } from '../connections/authorized-page.js';
import { Landing } from '../start/landing.js';
import { LinkButton } from '../ui/button.js';
import { Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { useAccess } from './access.js';
import { isOpenTo, patternOf, SECTIONS } from './sections.js';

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
      <Route path="/" component={Landing} />
      <Route path={CONSOLE_RETURN_PATH} component={AuthorizedPage} />
      {routes}
      <Route path="/folders/:folderKey" component={Landing} />
      <Route>
        <DeadEnd title="No such page">The link may be mistyped.</DeadEnd>
      </Route>
    </Switch>
  );
}
