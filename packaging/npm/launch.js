// Runs the binary with this process's arguments and streams, and ends as it does.
"use strict";

const { spawn } = require("node:child_process");
const { findBinary, system } = require("./binary.js");

/**
 * @param {string} cause
 * @param {string} remedy
 * @returns {never}
 */
function fail(cause, remedy) {
  console.error(`error: ${cause}\nhint: ${remedy}`);
  process.exit(1);
}

const binary =
  findBinary() ??
  fail(
    `the package fieldbook-${system}, which holds the program, is not installed`,
    "Install it too, or do not omit optional dependencies. If there is none for this system, build with cargo.",
  );

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
/** @type {NodeJS.Signals[]} */
const passedOn = ["SIGINT", "SIGTERM", "SIGHUP"];
passedOn.forEach((signal) => process.on(signal, () => child.kill(signal)));
child.on("error", (error) =>
  fail(`cannot run ${binary}: ${error.message}`, "On Linux it needs glibc 2.28 or later. Otherwise build with cargo."),
);
child.on("exit", (status, signal) => {
  process.exitCode = status ?? 1;
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
