import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/literata/opsz.css";
import "./design/tokens.css";
import "./design/base.css";
import "./design/controls.css";
import "./design/components.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/client";
import { Museum } from "./shell/Museum";

createRoot(document.getElementById("museum") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Museum />
    </QueryClientProvider>
  </StrictMode>,
);
