import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'wouter';
import { Icon, type IconName } from './icon.js';

export interface Look {
  readonly variant?: 'plain' | 'primary' | 'danger' | 'quiet';
  readonly icon?: IconName;
}

export type ButtonProps = ComponentProps<'button'> & Look & { readonly isBusy?: boolean };

/** A busy button does nothing, but unlike a disabled one it keeps the keyboard's focus. */
export const Button = ({
  variant = 'plain',
  icon,
  isBusy,
  children,
  className = '',
  onClick,
  ...rest
}: ButtonProps) => (
  <button
    type="button"
    className={`button ${variant} ${className}`}
    aria-disabled={isBusy}
    onClick={isBusy ? (event) => event.preventDefault() : onClick}
    {...rest}
  >
    {icon && <Icon name={icon} />}
    {children}
  </button>
);

export const IconButton = ({ label, className = '', ...rest }: ButtonProps & { icon: IconName; label: string }) => (
  <Button variant="quiet" className={`square ${className}`} aria-label={label} title={label} {...rest} />
);

export const LinkButton = ({ to, variant = 'plain', icon, children }: Look & { to: string; children: ReactNode }) => (
  <Link to={to} className={`button ${variant}`}>
    {icon && <Icon name={icon} />}
    {children}
  </Link>
);
