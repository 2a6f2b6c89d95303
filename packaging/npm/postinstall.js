// Puts the binary in the launcher's place, so that a hook which runs `fieldbook` does not wait for Node.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { findBinary } = require("./binary.js");

// Other package managers, and npm on Windows, write a script that hands the launcher to Node.
const isLinked = process.platform !== "win32" && process.env.npm_config_user_agent?.startsWith("npm/");
const binary = findBinary();

if (isLinked && binary) {
  const launcher = path.join(__dirname, "bin", "fieldbook");
  const staged = `${launcher}.${process.pid}`;
  try {
    fs.linkSync(binary, staged);
  } catch {
    fs.copyFileSync(binary, staged);
  }
  fs.renameSync(staged, launcher);
  // Renaming does nothing if an earlier run has made the two one file.
  fs.rmSync(staged, { force: true });
}
