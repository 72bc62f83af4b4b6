package state

import (
	"errors"
	"os"
)

// Append adds data to a private file in one write, so that records from
// processes which append at once do not mix.
func Append(path string, data []byte) error {
	f, err := Open(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}
