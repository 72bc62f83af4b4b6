// The runtime's services for long-lived processes only delay this one.
//
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0

// Snaphook installs, explains and tests hooks for coding agents.
package main

import (
	"os"

	_ "github.com/snaphook/snaphook/cmd/internal/early" // must be first
	"github.com/snaphook/snaphook/internal/cli"
	"github.com/snaphook/snaphook/internal/sys/cores"
)

func main() {
	cores.All()
	os.Exit(cli.Main())
}
