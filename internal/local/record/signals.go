package record

import (
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Signals keeps greenproof alive through signals, so that it can pass them on
// and finish its receipt.
type Signals struct {
	caught chan os.Signal
	// broken takes SIGPIPE, which turns a write to a closed pipe into an error.
	broken chan os.Signal
	last   os.Signal
}

// CatchSignals starts catching. Call Release when done.
func CatchSignals() *Signals {
	s := &Signals{caught: make(chan os.Signal, 8), broken: make(chan os.Signal, 1)}
	for _, relayed := range relayedSignals {
		// One that is ignored, as under nohup, stays ignored for the command too.
		if !signal.Ignored(relayed) {
			signal.Notify(s.caught, relayed)
		}
	}
	catchBrokenPipe(s.broken)
	return s
}

// Release gives the signals their usual effect again.
func (s *Signals) Release() {
	signal.Stop(s.caught)
	signal.Stop(s.broken)
}

// Pending returns the name of a signal that asked to stop while no command ran, or "".
func (s *Signals) Pending() string {
	for len(s.caught) > 0 {
		if caught := <-s.caught; asksToStop(caught) {
			s.last = caught
			return signalName(caught)
		}
	}
	return ""
}

// ExitCode is what a shell reports for a process that the last stop signal killed.
func (s *Signals) ExitCode() int {
	number, _ := s.last.(syscall.Signal)
	return 128 + int(number)
}

// relay passes signals to the process until it has exited and its output is
// drained. It returns the name of the first one that asked it to stop.
func (s *Signals) relay(process target, stdin io.Reader, exited, drained <-chan struct{}) (interrupted string) {
	for {
		select {
		case <-drained:
			if len(s.caught) == 0 {
				return interrupted
			}
		case caught := <-s.caught:
			if interrupted == "" && asksToStop(caught) {
				s.last, interrupted = caught, signalName(caught)
			}
			select {
			case <-exited:
				if asksToStop(caught) && !closedSoon(drained) {
					return interrupted
				}
			default:
				forward(process, caught, stdin)
			}
		}
	}
}

// closedSoon is false when whoever should read the output has stopped reading.
func closedSoon(drained <-chan struct{}) bool {
	select {
	case <-drained:
		return true
	case <-time.After(2 * lingerTime):
		return false
	}
}
