import { render } from "preact";
import { App } from "./ui/app.js";
import { restoreTheme } from "./ui/header.js";

restoreTheme();
render(<App />, document.getElementById("app")!);
