// Multidim makes a team's lessons impossible to skip.
package main

import (
	"os"

	"github.com/multidim-go/multidim/internal/cli"
	"github.com/multidim-go/multidim/internal/interrupt"
)

// version is set when a release is built.
var version string

func main() {
	status := cli.Main(version, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	interrupt.Finish()
	os.Exit(status)
}
