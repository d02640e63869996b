import { useEffect, type ReactNode } from 'react';
import { Link } from 'wouter';
import { usePath } from '../shell/location.js';
import { Icon } from './icon.js';

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Gatehouse`;
  }, [title]);
}

interface Target {
  readonly to: string;
  readonly label: string;
}

interface PageProps {
  readonly title: string;
  /** Stands beside the title. */
  readonly status?: ReactNode;
  readonly description?: ReactNode;
  readonly back?: Target;
  readonly actions?: ReactNode;
  readonly children: ReactNode;
}

export function Page({ title, status, description, back, actions, children }: PageProps) {
  useTitle(title);
  return (
    <div className="page stack">
      <header>
        {back && (
          <Link to={back.to} className="back">
            <Icon name="back" />
            {back.label}
          </Link>
        )}
        <div className="heading">
          <div className="row">
            <h1>{title}</h1>
            {status}
          </div>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

/** The parts of a page, each at a path of its own. */
export function Tabs({ label, tabs }: { label: string; tabs: readonly (Target | false)[] }) {
  const path = usePath();
  return (
    <nav className="tabs" aria-label={label}>
      {tabs
        .filter((tab) => tab !== false)
        .map(({ to, label }) => (
          <Link key={to} to={to} aria-current={to.replace(/\?.*/, '') === path ? 'page' : undefined}>
            {label}
          </Link>
        ))}
    </nav>
  );
}
