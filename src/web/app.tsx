import "uplot/dist/uPlot.min.css";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/components.css";
import "./styles/log.css";
import "./styles/plot.css";

import { type ComponentChildren, render } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { ApiError } from "./api/client";
import { useApi } from "./api/hooks";
import type { Access, List, Project } from "./api/types";
import { href, useRoute } from "./lib/route";
import { ChangePage } from "./pages/change";
import { ClusterPage } from "./pages/cluster";
import { FlakyPage } from "./pages/flaky";
import { ClustersPage, RunsPage, SearchPage } from "./pages/lists";
import { LogPage } from "./pages/log";
import { OverviewPage } from "./pages/overview";
import { RunPage } from "./pages/run";
import { SignInPage } from "./pages/sign_in";
import { SlowPage } from "./pages/slow";
import { TestPage } from "./pages/test";
import { ToolchainsPage } from "./pages/toolchains";
import { UploadPage } from "./pages/upload";
import { ForeignProjectPage, useIsForeignProject, UserAccess } from "./components/access";
import { Heading } from "./components/layout";
import { AllProjects, useChosenProjects } from "./components/projects";
import { Empty, Loaded } from "./components/placeholders";
import { TopBar } from "./components/top_bar";

const pages: [path: RegExp, page: (id: string) => ComponentChildren][] = [
  [/^\/$/, () => <OverviewPage />],
  [/^\/clusters$/, () => <ClustersPage />],
  [/^\/clusters\/(\w+)$/, (id) => <ClusterPage key={id} id={id} />],
  [/^\/runs$/, () => <RunsPage />],
  [/^\/runs\/(\d+)$/, (id) => <RunPage key={id} id={id} />],
  [/^\/runs\/(\d+)\/log$/, (id) => <LogPage key={id} id={id} />],
  [/^\/change$/, () => <ChangePage />],
  [/^\/test$/, () => <TestPage />],
  [/^\/search$/, () => <SearchPage />],
  [/^\/flaky$/, () => <FlakyPage />],
  [/^\/slow$/, () => <SlowPage />],
  [/^\/toolchains$/, () => <ToolchainsPage />],
  [/^\/upload$/, () => <UploadPage />],
  [/^\/sign-in$/, () => <SignInPage />],
];

function pageAt(path: string): ComponentChildren {
  for (const [pattern, page] of pages) {
    const found = pattern.exec(path);
    if (found) return page(found[1] ?? "");
  }
  return (
    <>
      <Heading title="No such page" />
      <Empty>
        Try the search, or go to the <a href={href("/")}>overview</a>.
      </Empty>
    </>
  );
}

function CurrentPage({ hasProjects }: { hasProjects: boolean }): ComponentChildren {
  const { path } = useRoute();
  if (useIsForeignProject() && path !== "/sign-in") return <ForeignProjectPage />;
  if (!hasProjects && path === "/") return <UploadPage title="No logs yet. Start with one" />;
  return pageAt(path);
}

/** Says that the data on screen is generated, when it comes from the example project. */
function ExampleNotice() {
  const projects = useChosenProjects();
  const { path } = useRoute();
  const example = projects.find((project) => project.example);
  if (!example || (projects.length > 1 && path !== "/")) return null;
  return (
    <p class="example">
      The project “{example.name}” is a generated example.{" "}
      <a href={href("/upload", { project: null })}>Upload a log of your own</a>
    </p>
  );
}

function App() {
  const { path, params } = useRoute();
  const main = useRef<HTMLElement>(null);
  const projects = useApi<List<Project>>("/projects");
  const access = useApi<Access>("/access");
  const needsToken =
    projects.error instanceof ApiError && [401, 403].includes(projects.error.status);
  const isFirstView = useRef(true);
  useEffect(() => {
    // Focus moves to the new page, so that the keyboard and a screen reader start there as they
    // would after a full load. It stays in the search box if the user is typing there.
    if (!isFirstView.current && document.activeElement?.role !== "combobox")
      main.current?.focus({ preventScroll: true });
    isFirstView.current = false;
    scrollTo(0, 0);
  }, [path, params.name, params.commit, params.pr]);
  return (
    <AllProjects.Provider value={projects.data?.items ?? []}>
      <UserAccess.Provider value={access.data}>
        <TopBar />
        <main ref={main} tabIndex={-1}>
          <ExampleNotice />
          {needsToken ? (
            <SignInPage />
          ) : (
            <Loaded query={projects}>
              {({ items }) => (
                <Loaded query={access}>
                  {() => <CurrentPage hasProjects={items.length > 0} />}
                </Loaded>
              )}
            </Loaded>
          )}
        </main>
      </UserAccess.Provider>
    </AllProjects.Provider>
  );
}

render(<App />, document.body);
