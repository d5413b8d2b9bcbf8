// For each line of input, prints the errors of the TypeScript files in the current folder.
// It parses a file again only if its text has changed.
const fs = require("fs");
const path = require("path");
const ts = require("typescript");

const settings = ts.readConfigFile("tsconfig.json", ts.sys.readFile).config ?? {};
const options = {
  strict: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  ...ts.parseJsonConfigFileContent(settings, ts.sys, process.cwd()).options,
  noEmit: true,
  skipLibCheck: true,
};
const files = ts.sys.readDirectory(process.cwd(), [".ts", ".tsx", ".mts", ".cts"], ["**/node_modules"]);
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
  getCompilationSettings: () => options,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getScriptFileNames: () => files,
  getScriptVersion: (file) => (files.includes(file) ? fs.readFileSync(file, "utf8") : ""),
  getScriptSnapshot: (file) =>
    ts.sys.fileExists(file) ? ts.ScriptSnapshot.fromString(ts.sys.readFile(file)) : undefined,
});

require("readline").createInterface({ input: process.stdin }).on("line", () => {
  const program = service.getProgram();
  for (const file of files.map((name) => program.getSourceFile(name))) {
    for (const error of [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]) {
      const line = file.getLineAndCharacterOfPosition(error.start ?? 0).line + 1;
      const message = ts.flattenDiagnosticMessageText(error.messageText, " ");
      console.log([path.relative(".", file.fileName), line, error.code, message].join("\t"));
    }
  }
  console.log();
});
