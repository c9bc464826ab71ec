package receipt

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// hold marks the file as in use until it is closed or the process dies. Where
// the file system has no locks, a running command reads as a killed one.
func hold(file *os.File) { _ = lock(file, windows.LOCKFILE_EXCLUSIVE_LOCK) }

func isHeld(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	err = lock(file, windows.LOCKFILE_FAIL_IMMEDIATELY)
	return errors.Is(errors.Join(err, file.Close()), windows.ERROR_LOCK_VIOLATION)
}

// lock takes a byte far past the end, because Windows keeps readers from locked bytes.
func lock(file *os.File, flags uint32) error {
	return windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
}
