// Multidim keeps a team from paying for the same mistake twice.
package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/multidim-go/multidim/internal/cli"
	"github.com/multidim-go/multidim/internal/interrupt"
)

// version is set when a release is built.
var version string

func main() {
	args := os.Args[1:]
	// The Python server's command had this name, so its users' settings work as they are.
	if strings.TrimSuffix(strings.ToLower(filepath.Base(os.Args[0])), ".exe") == "multidim-mcp" {
		args = append([]string{"serve"}, args...)
	}
	status := cli.Main(version, args, os.Stdin, os.Stdout, os.Stderr)
	interrupt.Finish()
	os.Exit(status)
}
