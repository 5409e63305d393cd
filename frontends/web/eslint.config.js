import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const typed = { files: ["**/*.ts"] };

export default [
  {
    ...js.configs.recommended,
    files: ["**/*.js"],
    // A page that tura writes has its scripts one after another, in one element.
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  { files: ["**/eslint.config.js"], languageOptions: { sourceType: "module" } },
  ...[js.configs.recommended, ...typescript.configs.recommendedTypeChecked].map((config) => ({ ...config, ...typed })),
  { ...typed, languageOptions: { parserOptions: { projectService: true } } },
  // The runner awaits its tests.
  { files: ["**/*.test.ts"], rules: { "@typescript-eslint/no-floating-promises": "off" } },
  {
    files: ["**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      ...css.configs.recommended.rules,
      // These refuse what printing needs, such as the margin of `@page`.
      "css/use-baseline": "off",
      "css/no-invalid-at-rules": "off",
      // The colours are named in page.css, for all the others.
      "css/no-invalid-properties": ["error", { allowUnknownVariables: true }],
    },
  },
];
