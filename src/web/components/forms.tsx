import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { useAction } from "../api/hooks";
import { ErrorNotice } from "./placeholders";

export type Fields = Record<string, string>;

/** The values of a form's fields by name, leaving out files. */
export function fieldsOf(form: HTMLFormElement): Fields {
  return Object.fromEntries(
    [...new FormData(form)].filter(
      (entry): entry is [string, string] => typeof entry[1] === "string",
    ),
  );
}

export function Field({ label, ...input }: { label: string } & InputHTMLAttributes) {
  return (
    <label class="field">
      {label}
      <input {...input} />
    </label>
  );
}

/**
 * A button that runs `work`, is disabled meanwhile, and shows the error if it fails. In a table, give
 * it its row's id as a key, so that its focus and its error do not pass to another row.
 */
export function ActionButton({ label, work }: { label: string; work: () => Promise<unknown> }) {
  const action = useAction();
  const onClick = (event: MouseEvent) => {
    // By the second click of a double click, another row's button may be under the pointer.
    if (event.detail <= 1) action.run(work);
  };
  return (
    <>
      <button disabled={action.isBusy} onClick={onClick}>
        {label}
      </button>
      <ErrorNotice error={action.error} />
    </>
  );
}

interface DialogProps {
  label: string;
  title: string;
  submit: (fields: Fields) => Promise<unknown>;
  children: ComponentChildren;
}

function Dialog({
  label,
  title,
  submit,
  children,
  onClose,
}: DialogProps & { onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  const close = () => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          action.run(() => submit(fieldsOf(event.currentTarget)).then(close));
        }}
      >
        <h2>{title}</h2>
        {children}
        <ErrorNotice error={action.error} />
        <div class="actions">
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button class="primary" disabled={action.isBusy}>
            {label}
          </button>
        </div>
      </form>
    </dialog>
  );
}

/**
 * A button that opens its children as a form in a dialog. If `submit` fails, the dialog stays open
 * and keeps what was typed.
 */
export function DialogButton(props: DialogProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {props.label}
      </button>
      {isOpen && <Dialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
