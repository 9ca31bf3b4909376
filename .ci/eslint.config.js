const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { files: ["web/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { ignores: ["web/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  // Some of its functions run in the page.
  { files: [".ci/judge/page.js"], languageOptions: { globals: globals.browser } },
];
