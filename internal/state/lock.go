package state

import (
	"context"
	"io/fs"
	"os"
	"time"
)

// Lock opens the file at path for reading and writing, making it if need be,
// and waits until no other process holds it or ctx ends. Closing the file
// releases the lock, as does the death of the process.
func Lock(ctx context.Context, path string) (*os.File, error) { return lock(ctx, path, true) }

// LockShared is like [Lock], but shuts out only those who call Lock.
func LockShared(ctx context.Context, path string) (*os.File, error) { return lock(ctx, path, false) }

// lock polls, since a blocking lock call cannot be cancelled.
func lock(ctx context.Context, path string, exclusive bool) (*os.File, error) {
	f, err := Open(path, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return nil, err
	}
	for pause := 100 * time.Microsecond; ; pause = min(2*pause, 10*time.Millisecond) {
		locked, err := tryLock(f, exclusive)
		if locked {
			return f, nil
		}
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			_ = f.Close()
			return nil, &fs.PathError{Op: "lock", Path: path, Err: err}
		}
		time.Sleep(pause)
	}
}
