import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { ICON } from "./assets.js";

const THEME = "tensorwire-theme";

/** A browser may refuse a page its storage. */
function stored<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function restoreTheme(): void {
  const theme = stored((storage) => storage.getItem(THEME));
  if (theme) document.documentElement.dataset.theme = theme;
}

function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark");
  stored((storage) => storage.setItem(THEME, theme));
}

export function Header(props: {
  title?: string;
  tabs?: ComponentChildren;
  children?: ComponentChildren;
}): JSX.Element {
  const { title } = props;
  useEffect(
    () => void (document.title = title ? `${title} · Tensorwire` : "Tensorwire inspector"),
    [title],
  );
  return (
    <header class="top">
      <h1>
        <img src={ICON} alt="" />
        <span>Tensorwire</span>
      </h1>
      <bdi class="title" title={title}>
        {title}
      </bdi>
      {props.tabs}
      <div class="actions">
        {props.children}
        <button
          aria-label="Switch between light and dark"
          title="Switch between light and dark"
          onClick={toggleTheme}
        >
          <i class="theme" />
        </button>
      </div>
    </header>
  );
}
