//go:build unix

package receipt

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// hold marks the file as in use until it is closed or the process dies. Where
// the file system has no locks, a running command reads as a killed one.
func hold(file *os.File) { _ = unix.Flock(int(file.Fd()), unix.LOCK_EX) }

func isHeld(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	err = unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB)
	return errors.Is(errors.Join(err, file.Close()), unix.EWOULDBLOCK)
}
