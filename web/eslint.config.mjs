import typescript from "typescript-eslint";

export default [
  ...typescript.configs.strict,
  ...typescript.configs.strictTypeChecked.map((rules) => ({ ...rules, files: ["**/*.ts"] })),
  {
    files: ["**/*.ts"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/no-confusing-void-expression": "off" },
  },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
];
