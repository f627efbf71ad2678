import { apiUrl, hasToken, request, setToken } from "../api/client";
import { useAction } from "../api/hooks";
import { href, replace, useRoute } from "../lib/route";
import { Field, fieldsOf } from "../components/forms";
import { Heading } from "../components/layout";

export function SignInPage() {
  const action = useAction();
  const { path } = useRoute();
  const signIn = async (token: string) => {
    await request(apiUrl("/projects"), {}, token);
    if (path === "/sign-in") replace(href("/"));
    setToken(token);
  };
  return (
    <div class="narrow">
      <Heading title="Sign in" />
      <form
        class="card card-body"
        onSubmit={(event) => {
          event.preventDefault();
          action.run(() => signIn(fieldsOf(event.currentTarget).token?.trim() ?? ""));
        }}
      >
        {hasToken() && <p>The token that this browser holds is not enough for that.</p>}
        <Field
          label="Token"
          name="token"
          type="password"
          autocomplete="current-password"
          pattern="\s*[!-~]+\s*"
          required
        />
        {action.error && (
          <div class="notice bad" role="alert">
            <span class="sentence">{action.error.message}.</span>
          </div>
        )}
        <p class="faint">
          An administrator makes one with <code>faultline token create NAME --scope read</code>. It
          stays in this browser until you sign out.
        </p>
        <div class="actions">
          <button class="primary" disabled={action.isBusy}>
            Sign in
          </button>
        </div>
      </form>
    </div>
  );
}
