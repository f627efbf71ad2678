import { signal } from "@preact/signals";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function chosenTheme(): string {
  return localStorage.getItem("faultline-theme") ?? (systemIsDark.matches ? "dark" : "light");
}

export const theme = signal("");

function applyTheme(): void {
  theme.value = document.documentElement.dataset.theme = chosenTheme();
}

export function toggleTheme(): void {
  localStorage.setItem("faultline-theme", theme.value === "dark" ? "light" : "dark");
  applyTheme();
}

systemIsDark.addEventListener("change", applyTheme);
applyTheme();
