"use strict";

const system = `${process.platform}-${process.arch}`;

/**
 * The binary in the package for this system, which npm installs as an optional dependency.
 * @returns {string | undefined}
 */
function findBinary() {
  try {
    return require.resolve(`fieldbook-${system}/bin/fieldbook${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return undefined;
  }
}

module.exports = { findBinary, system };
