package session

import "os"

func exists(pid int) bool {
	p, err := os.FindProcess(pid)
	return err == nil && p.Release() == nil
}
