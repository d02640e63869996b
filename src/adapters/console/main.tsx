import './styles/index.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { App } from './shell/app.js';
import { fragmentRouting } from './shell/location.js';
import { applyTheme } from './shell/theme.js';
import { finishSignIn } from './sign-in/issuer-sign-in.js';

applyTheme();
await finishSignIn();

createRoot(document.getElementById('console') ?? document.body).render(
  <StrictMode>
    <Router {...fragmentRouting}>
      <App />
    </Router>
  </StrictMode>,
);
