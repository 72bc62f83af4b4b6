//go:build !darwin

package fspath

import "strconv"

// OfDescriptor returns a path that opens the file behind a descriptor anew. Windows has none.
func OfDescriptor(fd uintptr) (string, error) {
	return "/dev/fd/" + strconv.Itoa(int(fd)), nil
}
