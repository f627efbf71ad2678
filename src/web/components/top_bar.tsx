import { useContext } from "preact/hooks";

import { hasToken, setToken } from "../api/client";
import { go, href, useRoute } from "../lib/route";
import { theme, toggleTheme } from "../lib/theme";
import { useHasScope, useIsForeignProject, UserAccess } from "./access";
import { AllProjects, useChosenProjects } from "./projects";
import { SearchBox } from "./search";

const sections = {
  "/": "Overview",
  "/clusters": "Clusters",
  "/runs": "Runs",
  "/flaky": "Flaky",
  "/slow": "Slow",
  "/toolchains": "Toolchains",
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
  const access = useContext(UserAccess);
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
  const mayUpload = useHasScope("ingest");
  const hasToolchains = useChosenProjects().some((project) => project.has_toolchains);
  const offered = Object.entries(sections).filter(
    ([target]) =>
      (target !== "/upload" || mayUpload) && (target !== "/toolchains" || hasToolchains),
  );
  // Links normally keep the URL's project, which would lead from one refusal to the next.
  const isForeign = useIsForeignProject();
  const linkTo = (target: string) => href(target, isForeign ? { project: null } : {});
  const otherTheme = theme.value === "dark" ? "light" : "dark";
  return (
    <header class="top-bar">
      <button class="skip" onClick={() => document.querySelector("main")?.focus()}>
        Skip to the content
      </button>
      <a class="brand" href={linkTo("/")}>
        <img src="icon.svg" alt="" width={20} height={20} /> faultline
      </a>
      <nav aria-label="Sections">
        {offered.map(([target, name]) => (
          <a href={linkTo(target)} aria-current={target === path ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      {!isForeign && <SearchBox />}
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
