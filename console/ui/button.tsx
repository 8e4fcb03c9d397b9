import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { explain } from '../api/faults.ts';
import { Icon, type IconName } from './icon.tsx';
import { announce } from './toasts.tsx';

interface ButtonStyle {
  tone?: 'primary' | 'danger' | 'quiet';
  icon?: IconName;
  /** The accessible name, for when the visible words do not say enough. */
  label?: string;
  children?: ComponentChildren;
}

/**
 * A button that shows that its action is under way, takes no second click meanwhile, and reports a failure.
 * It is never `disabled` to the browser, which would take the focus from it.
 */
export function Button({
  tone,
  icon,
  label,
  children,
  disabled,
  onClick,
}: ButtonStyle & { disabled?: boolean; onClick(): unknown }) {
  const [isBusy, setBusy] = useState(false);
  const act = async (): Promise<void> => {
    if (isBusy || disabled) return;
    setBusy(true);
    try {
      await onClick();
    } catch (error) {
      announce(explain(error), 'bad');
    }
    setBusy(false);
  };
  return (
    <button
      type="button"
      class={`button ${tone ?? ''}`}
      aria-label={label}
      title={label}
      aria-busy={isBusy}
      aria-disabled={disabled}
      onClick={act}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export const LinkButton = ({
  tone,
  icon,
  label,
  children,
  to,
  download,
}: ButtonStyle & { to: string; download?: boolean }) => (
  <a class={`button ${tone ?? ''}`} href={to} aria-label={label} title={label} download={download ? '' : undefined}>
    {icon && <Icon name={icon} />}
    {children}
  </a>
);
