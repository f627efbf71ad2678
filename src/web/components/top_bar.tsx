import { useContext } from "preact/hooks";

import { hasToken, setToken } from "../api/client";
import { useApi } from "../api/hooks";
import type { Access } from "../api/types";
import { go, href, useRoute } from "../lib/route";
import { theme, toggleTheme } from "../lib/theme";
import { AllProjects } from "./projects";
import { SearchBox } from "./search";

const sections = {
  "/": "Overview",
  "/clusters": "Clusters",
  "/runs": "Runs",
  "/flaky": "Flaky",
  "/upload": "Upload",
};

function ProjectChoice() {
  const projects = useContext(AllProjects);
  const { path, params } = useRoute();
  if (projects.length < 2) return null;
  return (
    <select
      aria-label="Project"
      value={params.project ?? ""}
      onChange={(event) =>
        go(href(path in sections ? path : "/", { project: event.currentTarget.value }))
      }
    >
      <option value="">All projects</option>
      {projects.map(({ name }) => (
        <option>{name}</option>
      ))}
    </select>
  );
}

function Account() {
  const access = useApi<Access>("/access").data;
  if (hasToken())
    return (
      <button class="quiet" title={access?.token ?? ""} onClick={() => setToken(null)}>
        Sign out
      </button>
    );
  return access?.is_open === false ? <a href={href("/sign-in")}>Sign in</a> : null;
}

export function TopBar() {
  const { path } = useRoute();
  const otherTheme = theme.value === "dark" ? "light" : "dark";
  return (
    <header class="top-bar">
      <button class="skip" onClick={() => document.querySelector("main")?.focus()}>
        Skip to the content
      </button>
      <a class="brand" href={href("/")}>
        <img src="icon.svg" alt="" width={20} height={20} /> faultline
      </a>
      <nav aria-label="Sections">
        {Object.entries(sections).map(([target, name]) => (
          <a href={href(target)} aria-current={target === path ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <SearchBox />
      <div class="actions">
        <ProjectChoice />
        <Account />
        <button
          class="quiet"
          aria-label={`Use the ${otherTheme} theme`}
          title={`Use the ${otherTheme} theme`}
          onClick={toggleTheme}
        >
          ◐
        </button>
      </div>
    </header>
  );
}
