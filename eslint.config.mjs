import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["build/"] },
  js.configs.recommended,
  ...typescript.configs.strictTypeChecked.map((config) => ({ ...config, files: ["console/src/**/*.{ts,tsx}"] })),
  {
    files: ["console/src/**/*.{ts,tsx}"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "no-restricted-syntax": [
        "error",
        {
          selector: "JSXElement[openingElement.name.name!=/^(code|pre)$/] > JSXText[value=/\\b(?!crewd)[A-Za-z]{2}/]",
          message: "Look the words up with t(), from lib/words.ts.",
        },
      ],
    },
  },
  { files: ["src/browser/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  {
    files: ["**/*.mjs"],
    languageOptions: { ecmaVersion: 2022, globals: globals.nodeBuiltin },
    rules: {
      eqeqeq: "error",
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "no-var": "error",
      "prefer-const": "error",
      // Debian 12 has Node 18.
      "no-restricted-properties": [
        "error",
        ...["toSorted", "toReversed", "toSpliced", "groupBy", "withResolvers"].map((property) => ({ property })),
      ],
    },
  },
];
