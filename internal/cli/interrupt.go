package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// interruptible turns the signals with which a runner or a person cancels into
// the end of a context, so that the gate can take back its status first.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
