// Package version says which version of snaphook is running.
package version

import (
	"runtime/debug"
	"strings"
)

// stamp is set by a release: -ldflags "-X <this package>.stamp=1.2.3".
var stamp string

// String returns the version that a release stamped, else the one that the Go
// toolchain derived from the module or its repository, else "devel".
func String() string {
	v := stamp
	if info, ok := debug.ReadBuildInfo(); ok && v == "" {
		v = info.Main.Version
	}
	if v == "" || v == "(devel)" {
		return "devel"
	}
	return strings.TrimPrefix(v, "v")
}

// Announce names the variable that makes the handler start its standard error
// with [OfHandler]. That spares doctor a second start of it.
const Announce = "SNAPHOOK_ANNOUNCE_VERSION"

// OfHandler returns the line with which this version's handler names itself.
func OfHandler() string { return "snaphook-handler " + String() + "\n" }
