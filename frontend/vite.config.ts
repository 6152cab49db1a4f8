import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../backend/dance_museum/server/site",
    emptyOutDir: true,
    // The content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    // three.js is one chunk of about this many kB, loaded only where a dancer is shown.
    chunkSizeWarningLimit: 600,
  },
  server: { proxy: { "^/(api/v1|oembed)": "http://127.0.0.1:8000" } },
});
