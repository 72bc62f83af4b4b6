// Snaphook installs, explains and tests hooks for coding agents.
package main

import (
	"os"

	"github.com/snaphook/snaphook/internal/cli"
)

func main() { os.Exit(cli.Main()) }
