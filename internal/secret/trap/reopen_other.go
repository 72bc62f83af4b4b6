//go:build !darwin

package trap

import (
	"os"
	"strconv"
)

// reopen opens a file again, for reading too.
func reopen(f *os.File) (*os.File, error) {
	return os.OpenFile("/dev/fd/"+strconv.Itoa(int(f.Fd())), os.O_RDWR, 0)
}
