#!/usr/bin/env node
// Starts the binary of this machine's package, and ends as that does.
const { spawn } = require("node:child_process");

const platformPackage = `multidim-${process.platform}-${process.arch}`;

function fail(reason) {
  console.error(`multidim: ${reason}\nhint: install the package ${platformPackage} too, at the same version`);
  process.exit(2);
}

let binary;
try {
  binary = require.resolve(`${platformPackage}/bin/multidim${process.platform === "win32" ? ".exe" : ""}`);
} catch {
  fail("there is no binary for this machine");
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
// A client that stops its server signals only the launcher.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(error.message));
child.on("exit", (status, signal) => process.exit(status ?? 128 + require("node:os").constants.signals[signal]));
