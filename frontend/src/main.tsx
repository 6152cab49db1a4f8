import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/literata/opsz.css";
import "./design/tokens.css";
import "./design/base.css";
import "./design/controls.css";
import "./design/components.css";
import { focusManager, QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/client";
import { Museum } from "./shell/Museum";

// A return to the tab is noticed by itself, but not one from another window while both are in sight.
addEventListener("focus", () => focusManager.onFocus());

createRoot(document.getElementById("museum") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Museum />
    </QueryClientProvider>
  </StrictMode>,
);
