import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

export default defineConfig({
  root: 'ui',
  plugins: [svelte({ configFile: false })],
  // An inlined font or image would need `data:` in the content security policy.
  build: { assetsInlineLimit: 0 },
  server: { port: 1420, strictPort: true },
});
