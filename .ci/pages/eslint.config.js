import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";

export default [
  {
    ...js.configs.recommended,
    files: ["**/*.js"],
    // A page has its scripts one after another, in one element.
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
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
