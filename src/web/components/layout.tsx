import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

interface HeadingProps {
  title: string;
  /** A label above the title, such as "Test". With a label, the title is shown in the code font. */
  kind?: string;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Heading({ title, kind, actions, children }: HeadingProps) {
  useEffect(() => {
    document.title = `${title} · faultline`;
  }, [title]);
  return (
    <div class="heading">
      <div class="heading-text">
        {kind && <div class="kind">{kind}</div>}
        <h1 class={kind && "code"}>{title}</h1>
        {children && <div class="meta">{children}</div>}
      </div>
      {actions && <div class="actions">{actions}</div>}
    </div>
  );
}

export interface CardProps {
  title: string;
  note?: ComponentChildren;
  actions?: ComponentChildren;
}

export function Card({
  title,
  note,
  actions,
  children,
}: CardProps & { children: ComponentChildren }) {
  return (
    <section class="card" aria-label={title}>
      <div class="card-head">
        <h2>{title}</h2>
        <span class="faint">{note}</span>
        <div class="actions">{actions}</div>
      </div>
      {children}
    </section>
  );
}

/** A list of names and values. An entry whose value is falsy is left out. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }) {
  return (
    <dl class="facts">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
