import { QueryClientProvider } from '@tanstack/react-query';
import { useState } from 'react';
import { newQueryClient } from '../api/hooks.js';
import { session } from '../api/session.js';
import { useStored } from '../api/stored.js';
import { SignInPage } from '../sign-in/sign-in-page.js';
import { Shell } from './shell.js';

function Visit({ tenant }: { tenant: string | undefined }) {
  const [client] = useState(newQueryClient);
  return (
    <QueryClientProvider client={client}>{tenant ? <Shell tenant={tenant} /> : <SignInPage />}</QueryClientProvider>
  );
}

/** Signing out drops all that was read, so that the next person sees none of it. */
export function App() {
  const tenant = useStored(session)?.tenant;
  return <Visit key={tenant} tenant={tenant} />;
}
