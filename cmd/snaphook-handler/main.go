// The runtime's services for long-lived processes only delay this one.
//
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0

// Snaphook-handler is what a coding agent runs for every hook event. It reads
// the event on stdin and answers on stdout. People use the snaphook command.
package main

import (
	_ "github.com/snaphook/snaphook/cmd/internal/early" // must be first
	"github.com/snaphook/snaphook/internal/handler"
)

func main() { handler.Main() }
