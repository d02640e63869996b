import { Redirect } from 'wouter';
import { useAccess } from '../shell/access.js';
import { isOpenTo, linkTo, SECTIONS } from '../shell/sections.js';
import { Loading } from '../ui/states.js';
import { useFirstAgent } from './first-agent.js';
import { section as start } from './section.js';

/** Leads on to the first page that the person may see; in a folder with no agent, to the one that helps to add one. */
export function Landing() {
  const access = useAccess();
  const { found, isLoading, failed } = useFirstAgent();
  if (isLoading) return <Loading />;
  const first = [...(found || failed ? [] : [start]), ...SECTIONS].find((section) => isOpenTo(access, section));
  return first && <Redirect to={linkTo(first, access.folder?.key)} replace />;
}
