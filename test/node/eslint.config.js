import js from "@eslint/js";
import { defineConfig } from "eslint/config";

export default defineConfig([
  { ignores: ["target/", "**/target/"] },
  js.configs.recommended,
  // Names are checked by tsc, which knows the globals of browsers and Node.js.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
  {
    // These files are joined into one script, so they share their top-level names.
    files: ["src/report/html/assets/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
]);
