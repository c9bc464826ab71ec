//go:build !linux

package record

import "syscall"

// dieWithParent is not to be had here. The command ends when it next writes output.
func dieWithParent() *syscall.SysProcAttr { return nil }
