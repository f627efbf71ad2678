import { signal } from "@preact/signals";

const storageKey = "faultline-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function chosenTheme(): string {
  return localStorage.getItem(storageKey) ?? (systemIsDark.matches ? "dark" : "light");
}

/** "dark" or "light": the user's stored choice, or else the system's setting. */
export const theme = signal("");

function applyTheme(): void {
  const chosen = chosenTheme();
  document.documentElement.dataset.theme = chosen;
  theme.value = chosen;
}

export function toggleTheme(): void {
  localStorage.setItem(storageKey, theme.value === "dark" ? "light" : "dark");
  applyTheme();
}

systemIsDark.addEventListener("change", applyTheme);
applyTheme();
